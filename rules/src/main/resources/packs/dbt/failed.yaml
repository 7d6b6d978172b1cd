name: failed
description: A dbt model, test or freshness check failed when it last ran. Read its message in dbt's log, fix it, and run it again. The alert ends when it passes.
params:
  table: dbt_results
  states: [error, fail, runtime error, partial success]
which:
  # A node that was skipped has not recovered.
  query: select * from ${table:identifier} where status not in ('skipped', 'no-op')
  time: time
  by: [node]
what:
  sql: status in (${states})
  window: 1d
  latest: true
every: 1m
summary: ${node} failed when dbt last ran it
show: [time, command, status, failures]
