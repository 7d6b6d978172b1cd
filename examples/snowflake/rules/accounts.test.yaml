tests:
  - name: a failed task pages and is posted, until it succeeds
    monitors: task-failed
    tables:
      task_history:
        - &run {database_name: ETL, schema_name: OPS, name: LOAD, state: FAILED, query_id: q1, error_code: "100038", completed_time: +5m}
        - {<<: *run, state: SUCCEEDED, error_code: null, completed_time: +50m}
    expect:
      - {at: +15m, trigger: [platform-oncall, chat], key: {task: ETL.OPS.LOAD}}
      - {at: +1h, resolve: [platform-oncall, chat]}

  - name: a missing grant is only posted
    monitors: access-denied
    tables:
      query_history:
        - {query_id: q1, user_name: LOADER, role_name: ETL, error_code: 2003, end_time: +5m}
    expect:
      - {at: +15m, trigger: chat, severity: warning}

  - name: a pipeline log that stops refreshing pages
    monitors: pipeline-log-behind
    query:
      - {name: PIPELINE_LOG, data_timestamp: -12m}
    expect:
      - {at: +20m, trigger: [platform-oncall, chat]}
