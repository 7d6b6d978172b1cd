name: warehouse-queue
description: Queries queue because a warehouse is overloaded. Raise MAX_CLUSTER_COUNT, or move a workload to a warehouse of its own.
params:
  max_queued: 1
  window: 15m
needs: [snowflake/usage-viewer]
which:
  table: snowflake.account_usage.warehouse_load_history
  time: end_time
  by: [warehouse_name]
what:
  measure: max(avg_queued_load)
  window: ${window}
  above: ${max_queued}
# An idle warehouse has no rows.
no_data: ok
severity: warning
summary: ${value} queries queued on ${warehouse_name}, on average over five minutes; the limit is ${limit}
