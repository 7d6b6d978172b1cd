name: skipped
description: dbt skipped these nodes because one upstream failed, so their tables are not up to date. The alert ends when they next run.
params:
  table: dbt_results
which:
  table: ${table}
  time: time
  by: [node]
what:
  sql: status = 'skipped'
  window: 1d
  latest: true
severity: warning
group: all
every: 1m
summary: dbt skipped ${node}
show: [time, command]
