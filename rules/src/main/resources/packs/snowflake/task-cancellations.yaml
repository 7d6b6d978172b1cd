name: task-cancellations
description: A task's run was cancelled. Find out who or what stopped it, and whether its work must be run again.
params:
  window: 1h
needs: [snowflake/usage-viewer]
which:
  query: |
    select *, database_name || '.' || schema_name || '.' || name as task
    from snowflake.account_usage.task_history
  time: completed_time
  by: [task]
what:
  sql: state = 'CANCELLED'
  window: ${window}
severity: warning
summary: "cancelled runs of ${task}: ${value}"
show: [query_id, completed_time]
