name: active-clusters
description: A warehouse ran on more clusters than planned, and each is billed. Find the burst with belfry cost, or set SCALING_POLICY to ECONOMY.
params:
  max:
  window: 15m
needs: [snowflake/governance-viewer]
which:
  query: select * from snowflake.account_usage.query_history where warehouse_name is not null
  time: end_time
  by: [warehouse_name]
what:
  measure: count(distinct cluster_number)
  window: ${window}
  above: ${max}
severity: warning
summary: ${warehouse_name} ran queries on ${value} clusters; the limit is ${limit}
