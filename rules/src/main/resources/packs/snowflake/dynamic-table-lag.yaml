name: dynamic-table-lag
description: A dynamic table's refresh ended too late to keep its target lag, or has not ended. Look for a suspended table, a full refresh or a busy warehouse, or relax TARGET_LAG.
params:
  window: 1h
needs: [snowflake/usage-viewer, snowflake/object-viewer]
which:
  # A hung or suspended table has no next refresh. A row stands for that one, ten minutes after the view, which is up to
  # three hours late, would have shown it. For a dropped table that row is a success, ten minutes after TABLES shows the drop.
  query: |
    select qualified_name, query_id, completion_target, refresh_end_time, refresh_action,
      cast(refresh_end_time as timestamptz) as known_at, refresh_end_time > completion_target as missed
    from snowflake.account_usage.dynamic_table_refresh_history
    where state = 'SUCCEEDED'
    union all
    select qualified_name, null, null, null, 'NOT ENDED',
      cast(to_timestamp(coalesce(dropped + 100 * 60, greatest(refreshed, coalesce(created, 0)) + target_lag + 190 * 60)) as timestamptz),
      dropped is null
    from (
      select qualified_name, database_name, schema_name, name,
        date_part('epoch', max(data_timestamp)) as refreshed, max_by(target_lag_sec, data_timestamp) as target_lag
      from snowflake.account_usage.dynamic_table_refresh_history
      where state = 'SUCCEEDED' and target_lag_sec > 0
      group by qualified_name, database_name, schema_name, name
    ) last_refresh
    left join (
      select table_catalog, table_schema, table_name, date_part('epoch', max(created)) as created,
        case when count(deleted) = count(*) then date_part('epoch', max(deleted)) end as dropped
      from snowflake.account_usage.tables
      group by table_catalog, table_schema, table_name
    ) listed on table_catalog = database_name and table_schema = schema_name and table_name = name
  time: known_at
  by: [qualified_name]
what:
  sql: missed
  window: ${window}
  latest: true
severity: warning
summary: ${qualified_name} missed its target lag
show: [query_id, completion_target, refresh_end_time, refresh_action]
