name: query-rate
description: A warehouse gets more queries than planned. Run belfry cost --by user,query to find who sends them; look for a retry loop.
params:
  max_per_second:
  minutes: 15
needs: [snowflake/governance-viewer]
which:
  # A statement that used no warehouse still bears the name of its session's, but no size.
  query: select * from snowflake.account_usage.query_history where warehouse_name is not null and warehouse_size is not null
  time: end_time
  by: [warehouse_name]
what:
  measure: count(*) / (60.0 * ${minutes:number})
  window: ${minutes}m
  above: ${max_per_second}
severity: warning
summary: ${warehouse_name} ran ${value} queries a second; the limit is ${limit}
