name: task-suspended
description: A task is suspended, so it neither runs nor fails. Fix the cause and run ALTER TASK ... RESUME. If there is no data, Belfry's role cannot see the task; grant it MONITOR.
needs: [snowflake/tasks]
which:
  query: show tasks in account
  by:
    task: database_name || '.' || schema_name || '.' || name
  forget_after: 1m
what:
  measure: max(case when lower(state) = 'suspended' then 1 else 0 end)
  above: 0
# SHOW leaves out what the role may not see, so an empty list is no sign of health.
no_data: alert
every: 5m
summary: suspended, or hidden from Belfry's role
show: [state, last_suspended_on, last_suspended_reason]
