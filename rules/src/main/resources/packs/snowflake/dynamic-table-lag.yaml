name: dynamic-table-lag
description: A dynamic table's refresh ended too late to keep its target lag, or has not ended. Look for a suspended table, a full refresh or a busy warehouse, or relax TARGET_LAG.
params:
  window: 1h
needs: [snowflake/usage-viewer]
which:
  # A hung or suspended table has no next refresh. A row stands for that one, ten minutes after the view, which is up to
  # three hours late, would have shown it.
  query: |
    select qualified_name, query_id, completion_target, refresh_end_time, refresh_action,
      cast(refresh_end_time as timestamptz) as known_at, refresh_end_time > completion_target as missed
    from snowflake.account_usage.dynamic_table_refresh_history
    where state = 'SUCCEEDED'
    union all
    select qualified_name, null, null, null, 'NOT ENDED',
      cast(to_timestamp(date_part('epoch', max(data_timestamp)) + max_by(target_lag_sec, data_timestamp) + 190 * 60) as timestamptz),
      true
    from snowflake.account_usage.dynamic_table_refresh_history
    where state = 'SUCCEEDED' and target_lag_sec > 0
    group by qualified_name
  time: known_at
  by: [qualified_name]
what:
  sql: missed
  window: ${window}
  latest: true
severity: warning
summary: ${qualified_name} missed its target lag
show: [query_id, completion_target, refresh_end_time, refresh_action]
