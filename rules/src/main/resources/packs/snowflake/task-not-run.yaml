name: task-not-run
description: A task has not succeeded in time. Check with SHOW TASKS that it and its root are started, then read its run history.
params:
  max_age: 25h
  # A run is skipped when its WHEN condition is false, as for an empty stream.
  states: [SUCCEEDED, SKIPPED]
needs: [snowflake/usage-viewer]
which:
  query: |
    select *, database_name || '.' || schema_name || '.' || name as task
    from snowflake.account_usage.task_history
    where state in (${states})
  time: completed_time
  by: [task]
what:
  freshness: ${max_age}
summary: ${task} has not succeeded for more than ${max_age}
