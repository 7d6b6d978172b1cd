name: task-failures-live
description: A task failed in the last hours. Read the error in the task's run history, fix it, and run EXECUTE TASK.
params:
  window: 1h
  # The function selects by scheduled time, so it reaches back further than any run lasts.
  history: >-
    table(snowflake.information_schema.task_history(
    scheduled_time_range_start => dateadd('day', -3, current_timestamp()), error_only => true, result_limit => 10000))
  page: 10000
needs: [snowflake/task-runs]
which:
  # A full page may have lost runs. The cast then fails, and an error never resolves an alert.
  # Without USAGE on a task's schema, its database and schema are NULL.
  # The limit keeps a monitor's filters from running first.
  query: |
    select *,
      coalesce(database_name || '.' || schema_name || '.' || name, name || ' in graph ' || root_task_id, name) as task
    from ${history:sql}
    qualify cast(case when count(*) over () < ${page:number} then '1'
      else 'incomplete: task history filled its page of ' || count(*) over () end as integer) = 1
    limit ${page:sql}
  time: completed_time
  lag: 1m
  by: [task]
what:
  sql: state like 'FAILED%'
  window: ${window}
summary: "failed runs of ${task}: ${value}"
show: [query_id, completed_time, error_code]
