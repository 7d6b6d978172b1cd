name: query-failure-rate
description: Many of a warehouse's queries fail. Group its query history by ERROR_CODE and USER_NAME to find the cause.
params:
  max_percent: 5
  min_queries: 20
  window: 15m
needs: [snowflake/governance-viewer]
which:
  query: select * from snowflake.account_usage.query_history where warehouse_name is not null
  time: end_time
  by: [warehouse_name]
what:
  measure: >-
    case when count(*) >= ${min_queries:number}
    then 100.0 * count(case when upper(execution_status) <> 'SUCCESS' then 1 end) / count(*) end
  window: ${window}
  above: ${max_percent}
no_data: ok
summary: ${value}% of the queries on ${warehouse_name} failed; the limit is ${limit}%
