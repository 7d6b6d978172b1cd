name: query-timeout-rate
description: Many of a warehouse's queries time out. Time in the queue counts toward STATEMENT_TIMEOUT_IN_SECONDS, so check the load first.
params:
  max_percent: 1
  min_queries: 20
  window: 15m
needs: [snowflake/governance-viewer]
which:
  # A statement that used no warehouse has no size. One that timed out counts even so, since it may have only queued.
  query: |
    select * from snowflake.account_usage.query_history
    where warehouse_name is not null and (warehouse_size is not null or try_cast(cast(error_code as varchar) as integer) = 630)
  time: end_time
  by: [warehouse_name]
what:
  measure: >-
    case when count(*) >= ${min_queries:number}
    then 100.0 * count(case when try_cast(cast(error_code as varchar) as integer) = 630 then 1 end) / count(*) end
  window: ${window}
  above: ${max_percent}
no_data: ok
summary: ${value}% of the queries on ${warehouse_name} timed out; the limit is ${limit}%
