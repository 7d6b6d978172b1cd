defaults:
  who: oncall
  # An event table is in UTC, whatever the zone of the others.
  which: {zone: America/New_York}
monitors:
  - {name: aborted-writers, use: snowflake/aborted-writers}
  - {name: access-denied, use: snowflake/access-denied}
  - {name: active-clusters, use: snowflake/active-clusters, with: {max: 2}}
  - {name: credit-spike, use: snowflake/credit-spike}
  - {name: dynamic-table-failures, use: snowflake/dynamic-table-failures}
  - {name: dynamic-table-lag, use: snowflake/dynamic-table-lag}
  - {name: dynamic-table-stale, use: snowflake/dynamic-table-stale, with: {max_age: 1h}}
  - {name: dynamic-table-unfed, use: snowflake/dynamic-table-stale, with: {max_age: 1h, new_data: true}}
  - {name: event-errors, use: snowflake/event-errors}
  - {name: load-failures, use: snowflake/load-failures}
  - {name: lock-waits, use: snowflake/lock-waits}
  - {name: procedure-failures, use: snowflake/procedure-failures}
  - {name: query-failure-rate, use: snowflake/query-failure-rate}
  - {name: query-latency, use: snowflake/query-latency, with: {max_seconds: 10}}
  - {name: query-rate, use: snowflake/query-rate, with: {max_per_second: 0.1}}
  - {name: query-timeout-rate, use: snowflake/query-timeout-rate}
  - {name: relative-cost, use: snowflake/relative-cost}
  - name: sensitive-access
    use: snowflake/sensitive-access
    with: {columns: [hr.public.people.ssn, HR.PUBLIC.PEOPLE.SALARY], allowed_users: [payroll, AUDIT]}
  # The same logic on a table, since DuckDB lacks FLATTEN.
  - name: sensitive-reads
    use: snowflake/sensitive-access
    with: {columns: [hr.public.people.ssn], allowed_users: [payroll], reads: "select query_id, query_start_time, user_name, object_name, column_name from reads"}
  - {name: slow-procedures, use: snowflake/slow-procedures}
  - {name: span-events, use: snowflake/span-events, with: {event: validated, attribute: result, values: [rejected, partial]}}
  - {name: task-cancellations, use: snowflake/task-cancellations}
  - {name: task-failures, use: snowflake/task-failures}
  - {name: task-failures-live, use: snowflake/task-failures-live}
  # The same logic on a table, since DuckDB lacks the function.
  - {name: task-failures-paged, use: snowflake/task-failures-live, with: {history: task_history, page: 3}}
  - {name: task-not-run, use: snowflake/task-not-run}
  - {name: task-suspended, use: snowflake/task-suspended}
  - {name: task-timeouts, use: snowflake/task-timeouts}
  - {name: tasks-visible, use: snowflake/tasks-visible}
  - {name: unhandled-exceptions, use: snowflake/unhandled-exceptions}
  - {name: warehouse-queue, use: snowflake/warehouse-queue}
