name: query-latency
description: A workload's queries are slow. If the warehouse also queues, add a cluster; otherwise open the profiles of the slowest and look for spilling.
params:
  max_seconds:
  workload_column: role_name
  percentile: 0.95
  min_queries: 20
  window: 15m
needs: [snowflake/governance-viewer]
which:
  # A statement that used no warehouse still bears the name of its session's, but no size.
  query: select * from snowflake.account_usage.query_history where warehouse_name is not null and warehouse_size is not null
  time: end_time
  by:
    warehouse_name: warehouse_name
    workload: ${workload_column}
what:
  measure: >-
    case when count(*) >= ${min_queries:number}
    then percentile_cont(${percentile:sql}) within group (order by total_elapsed_time) / 1000.0 end
  window: ${window}
  above: ${max_seconds}
no_data: ok
severity: warning
summary: ${workload} on ${warehouse_name} takes ${value} s at percentile ${percentile}; the limit is ${limit} s
