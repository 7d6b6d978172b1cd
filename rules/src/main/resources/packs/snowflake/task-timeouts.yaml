name: task-timeouts
description: A task ran into its time limit. Look for a grown input or a busy warehouse before raising USER_TASK_TIMEOUT_MS.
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
  sql: try_cast(cast(error_code as varchar) as integer) = 630
  window: ${window}
summary: "runs of ${task} that timed out: ${value}"
show: [query_id, query_start_time, completed_time]
