name: dynamic-table-failures
description: A dynamic table's last refresh failed. Read STATE_MESSAGE in its refresh history; for UPSTREAM_FAILED, fix the table that it reads first.
params:
  window: 1h
needs: [snowflake/usage-viewer]
which:
  query: |
    select *, coalesce(refresh_end_time, data_timestamp) as ended
    from snowflake.account_usage.dynamic_table_refresh_history
    where state in ('SUCCEEDED', 'FAILED', 'UPSTREAM_FAILED')
  time: ended
  by: [qualified_name]
what:
  sql: state <> 'SUCCEEDED'
  window: ${window}
  latest: true
summary: the last refresh of ${qualified_name} failed
show: [query_id, ended, state, state_code]
