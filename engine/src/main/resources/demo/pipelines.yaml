defaults:
  which: {source: warehouse}
  who: {warning: [data-chat], critical: [data-oncall]}
  owner: data-platform

monitors:
  - name: load-late
    which:
      table: job_runs
      time: finished_at
      where: status = 'SUCCEEDED'
      by: [tenant, job]
    what:
      freshness: {warning: 45m, critical: 2h}
    depends_on: load-failed
    description: No load has succeeded lately, so the dashboards of ${tenant} show old data.
    runbook: https://wiki.example.com/runbooks/late-loads
    labels: {tier: gold}

  - name: load-failed
    which: {table: job_runs, time: finished_at, by: [tenant, job]}
    what:
      sql: status = 'FAILED'
      window: 1h
    show: [finished_at, duration_s, error]
    runbook: https://wiki.example.com/runbooks/failed-loads
    labels: {tier: gold}

  - name: load-slow
    which: {table: job_runs, time: finished_at, by: [tenant, job]}
    what:
      measure: avg(duration_s)
      window: 1h
      above: {warning: 300, critical: 900}
    description: The load takes so long that its runs may soon overlap.

  - name: pipelines-fresh
    which:
      table: job_runs
      time: finished_at
      where: status = 'SUCCEEDED'
      by: [tenant, job]
    what:
      slo: {freshness: 15m, objective: 95%}
    severity: warning
    every: 1h

  - name: vendor-file-missing-or-low
    which: {table: vendor_files, time: file_date, by: [vendor]}
    what:
      measure: sum(records)
      per: 1d
      baseline: 28d
      review: 3d
    every: 1h
    owner: ingestion

  - name: orders-unusual
    which: {table: orders, time: created_at, by: [region]}
    what:
      measure: sum(orders)
      per: 1h
      anomaly: both
    severity: warning
    every: 1h
    owner: commerce

  - name: table-late
    for_each:
      rows:
        - {table: raw.payments, layer: raw, name: payments}
        - {table: raw.customers, layer: raw, name: customers}
        - {table: staging.payments, layer: staging, name: payments}
        - {table: staging.customers, layer: staging, name: customers}
        - {table: marts.revenue, layer: marts, name: revenue}
        - {table: marts.refunds, layer: marts, name: refunds}
        - {table: marts.customer_value, layer: marts, name: customer_value}
    which:
      table: ${layer}.${name}
      time: loaded_at
    what:
      freshness: 45m
    owner: analytics

  # Too tight on purpose: see the Review page, and press Tune.
  - name: api-slow
    which: {table: api_calls, time: called_at}
    what:
      measure: max(p99_ms)
      window: 20m
      above: 500
    every: 20m
    owner: serving

  # One rule for every table: see the Coverage page.
  - name: every-table
    which: {source: lake, tables: ["landing.*"]}
    what:
      watch: [freshness, volume, schema]

reports:
  - name: warehouse-cost
    cron: 0 8 * * 1
    window: 7d
    cost: {source: warehouse, table: query_history}
    who: [data-chat]
