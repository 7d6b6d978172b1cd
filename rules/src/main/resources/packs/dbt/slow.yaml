name: slow
description: A dbt node took longer than allowed when it last ran. Look for a full refresh, a changed join or a busy warehouse.
params:
  table: dbt_results
  max_seconds: 1800
which:
  query: select *, milliseconds / 1000.0 as seconds from ${table:identifier} where status not in ('skipped', 'no-op')
  time: time
  by: [node]
what:
  sql: seconds > ${max_seconds:number}
  window: 1d
  latest: true
severity: warning
every: 1m
summary: ${node} took over ${max_seconds} s when dbt last ran it
show: [time, command, seconds]
