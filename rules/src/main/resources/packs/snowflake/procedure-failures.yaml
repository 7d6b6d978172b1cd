name: procedure-failures
description: A stored procedure failed. Open the query in Snowsight's query history for the error and the statement that raised it.
params:
  window: 1h
needs: [snowflake/governance-viewer]
which:
  # A call that fails to compile has the type UNKNOWN. The patterns pass over blanks and comments.
  query: |
    select *, case when called = statement then '(anonymous)' else called end as procedure_name
    from (
      select *,
        regexp_replace(upper(query_text), '^([[:space:]]|--[^\n]*\n|//[^\n]*\n|/[*]([^*]|[*]+[^*/])*[*]+/)*', '') as statement,
        regexp_replace(statement, '^CALL([[:space:]]|--[^\n]*\n|//[^\n]*\n|/[*]([^*]|[*]+[^*/])*[*]+/)+(("[^"]*"|[A-Z0-9_$.!])+)(.|\n)*$', '\\3') as called
      from snowflake.account_usage.query_history
      where query_type in ('CALL', 'UNKNOWN')) statements
    where query_type = 'CALL' or called <> statement
  time: end_time
  by: [database_name, procedure_name]
what:
  sql: upper(execution_status) <> 'SUCCESS'
  window: ${window}
summary: "failed calls of ${procedure_name}: ${value}"
show: [query_id, end_time, error_code]
