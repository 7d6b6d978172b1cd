monitors:
  - name: vendor-file
    description: A vendor's daily file did not come, or held under 10% of its usual rows.
    which:
      table: intake.vendor_rows
      time: file_date # the partitioning column, so that only the days in question are billed
      by: [vendor]
    what:
      measure: count(*)
      per: 1d
      baseline: 30d
    cron: 0 8 * * *
    who: [data-engineers]
