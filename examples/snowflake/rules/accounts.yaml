defaults:
  which: {source: prod-*}
  who:
    warning: [chat]
    critical: [platform-oncall, chat]

monitors:
  - {name: task-failed, use: snowflake/task-failures}
  - {name: task-suspended, use: snowflake/task-suspended}
  - {name: task-not-run, use: snowflake/task-not-run, depends_on: task-suspended}
  - {name: procedure-failed, use: snowflake/procedure-failures}
  - {name: procedure-slow, use: snowflake/slow-procedures, with: {max_seconds: 3600}}
  - {name: access-denied, use: snowflake/access-denied}
  - {name: writers-aborted, use: snowflake/aborted-writers}
  - {name: refresh-failed, use: snowflake/dynamic-table-failures}
  - {name: load-failed, use: snowflake/load-failures}
  - {name: credit-spike, use: snowflake/credit-spike}
  - {name: kept-awake, use: snowflake/relative-cost}
  - name: salaries-read
    use: snowflake/sensitive-access
    with: {columns: [HR.PUBLIC.PEOPLE.SALARY], allowed_users: [PAYROLL]}

  # While the log is behind, every pipeline looks late. SHOW wakes no warehouse.
  - name: pipeline-log-behind
    which:
      query: show dynamic tables like 'PIPELINE_LOG' in schema belfry.logs
      time: data_timestamp
    what: {freshness: 30m}
    every: 5m
