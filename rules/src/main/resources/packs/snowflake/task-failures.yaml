name: task-failures
description: A task's last run failed or timed out. Read the error in the task's run history, fix it, and run EXECUTE TASK. The alert ends at the next success.
params:
  window: 1h
needs: [snowflake/usage-viewer]
which:
  # A skipped or cancelled run is no recovery.
  query: |
    select *, database_name || '.' || schema_name || '.' || name as task
    from snowflake.account_usage.task_history
    where state not in ('SKIPPED', 'CANCELLED')
  time: completed_time
  by: [task]
what:
  sql: state like 'FAILED%'
  window: ${window}
  latest: true
summary: the last run of ${task} failed
show: [query_id, completed_time, error_code]
