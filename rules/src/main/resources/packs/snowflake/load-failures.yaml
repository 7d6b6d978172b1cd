name: load-failures
description: Files were rejected by COPY or Snowpipe, wholly or in part. Read FIRST_ERROR_MESSAGE in COPY_HISTORY or the error of the query, fix the file or its format, and load it again.
params:
  window: 1h
  # Loads into a quiet table can take two days to appear.
  lag: 2d
needs: [snowflake/usage-viewer, snowflake/governance-viewer]
which:
  # A COPY that aborts, as it does by default, is only in the query history. The patterns pass over blanks and comments.
  query: |
    select table_catalog_name, table_schema_name, table_name, file_name, last_load_time, status, error_count,
      cast(null as varchar) as query_id
    from snowflake.account_usage.copy_history
    union all
    select coalesce(nullif(split_part(target, '.', -3), ''), database_name, '?'),
      coalesce(nullif(split_part(target, '.', -2), ''), schema_name, '?'),
      split_part(target, '.', -1), null, end_time, 'Load failed', null, query_id
    from (
      select *,
        regexp_replace(upper(query_text), '^([[:space:]]|--[^\n]*\n|//[^\n]*\n|/[*]([^*]|[*]+[^*/])*[*]+/)*', '') as statement,
        regexp_replace(statement, '^COPY[[:space:]]+INTO([[:space:]]|--[^\n]*\n|//[^\n]*\n|/[*]([^*]|[*]+[^*/])*[*]+/)+(("[^"]*"|[A-Z0-9_$.!])+)(.|\n)*$', '\\3') as named,
        case when named = statement then '?' else replace(named, '"', '') end as target
      from snowflake.account_usage.query_history
      where query_type in ('COPY', 'UNKNOWN') and upper(execution_status) <> 'SUCCESS') failures
    where query_type = 'COPY' or named <> statement
  time: last_load_time
  lag: ${lag}
  by:
    table: table_catalog_name || '.' || table_schema_name || '.' || table_name
what:
  sql: upper(replace(status, '_', ' ')) in ('LOAD FAILED', 'PARTIALLY LOADED')
  window: ${window}
summary: "files or statements that did not fully load into ${table}: ${value}"
show: [file_name, last_load_time, status, error_count, query_id]
