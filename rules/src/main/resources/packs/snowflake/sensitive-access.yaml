name: sensitive-access
description: Someone outside the list read a sensitive column, perhaps through a view. Open the query, ask why, and revoke the grant or extend the list.
params:
  # Each as DATABASE.SCHEMA.TABLE.COLUMN. Letter case is ignored.
  columns:
  allowed_users:
  window: 1h
  # A view's own columns are among the direct objects, and the tables under it among the base objects.
  reads: >-
    select distinct h.query_id, h.query_start_time, h.user_name,
    o.value['objectName']::varchar as object_name, c.value['columnName']::varchar as column_name
    from snowflake.account_usage.access_history h,
    lateral flatten(input => array_cat(
    coalesce(h.base_objects_accessed, array_construct()), coalesce(h.direct_objects_accessed, array_construct()))) o,
    lateral flatten(input => o.value['columns']) c
needs: [snowflake/governance-viewer, snowflake/access-history]
which:
  # The last row is all NULL, and its cast fails if the history is empty, as it stays on Standard Edition.
  query: |
    ${reads:sql}
    union all
    select no_value, case when no_value is not null then newest end, no_value, no_value, no_value
    from (
      select max(query_start_time) as newest,
        cast(nullif(cast(case when count(*) > 0 then '1'
          else 'ACCESS_HISTORY needs Enterprise Edition; its rows: ' || count(*) end as integer), 1) as varchar) as no_value
      from (select query_start_time from snowflake.account_usage.access_history limit 1) any_row) guard
  time: query_start_time
  by: [user_name, object_name]
what:
  sql: >-
    position(', ' || upper(object_name || '.' || column_name) || ',' in upper(concat_ws(', ', '', ${columns}, ''))) > 0
    and position(', ' || upper(coalesce(user_name, '?')) || ',' in upper(concat_ws(', ', '', ${allowed_users}, ''))) = 0
  window: ${window}
until: acknowledged
summary: ${user_name} read sensitive columns of ${object_name}
show: [query_id, query_start_time, column_name]
