name: slow-procedures
description: A stored procedure ran too long. Compare its query profile with an earlier run's, and look for queueing and lock waits.
params:
  max_seconds: 1800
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
  sql: total_elapsed_time > 1000 * ${max_seconds:number}
  window: ${window}
severity: warning
summary: "calls of ${procedure_name} that took over ${max_seconds} s: ${value}"
show: [query_id, end_time, total_elapsed_time]
