tests:
  - name: a failed task pages, stays open through a skipped run, and resolves at its next success
    monitors: task-failures
    tables:
      task_history:
        - &run {database_name: ETL, schema_name: OPS, name: LOAD, root_task_id: 01a, state: FAILED, query_id: q1, error_code: "100038", query_start_time: -20m, completed_time: -10m}
        - {<<: *run, state: SKIPPED, error_code: null, completed_time: +1h}
        - {<<: *run, state: SUCCEEDED, error_code: null, completed_time: +170m}
    expect:
      - {at: 0, trigger: oncall, key: {task: ETL.OPS.LOAD}, says: the last run of ETL.OPS.LOAD failed}
      - {at: +3h, resolve: oncall}
  - name: a failure that a retry has made good tells nobody
    monitors: task-failures
    tables:
      task_history: [*run, {<<: *run, state: SUCCEEDED, error_code: null, completed_time: -5m}]
    expect: &quiet
      - {at: 0, status: ok}

  - name: the run that suspends its task is a failure
    monitors: task-failures-paged
    tables:
      task_history: [{<<: *run, state: FAILED_AND_AUTO_SUSPENDED}]
    expect:
      - {at: 0, trigger: oncall, says: "failed runs of ETL.OPS.LOAD: 1"}
  - name: tasks whose schema the role cannot use have a key each
    monitors: task-failures-paged
    tables:
      task_history: [{<<: *run, database_name: null, schema_name: null}, {<<: *run, database_name: null, schema_name: null, root_task_id: 01b}]
    expect:
      - {at: 0, trigger: oncall, key: {task: LOAD in graph 01a}}
      - {at: 0, trigger: oncall, key: {task: LOAD in graph 01b}}
  - name: a cancelled run is no failure
    monitors: task-failures-paged
    tables:
      task_history: [{<<: *run, state: CANCELLED}]
    expect: *quiet
  - name: a full page is an error, even if every row of it is old
    monitors: task-failures-paged
    tables:
      task_history: [{<<: *run, completed_time: -1d, $times: 3}]
    expect:
      - {at: 0, status: error, says: incomplete}

  - name: a timeout is known by its code
    monitors: task-timeouts
    tables:
      task_history: [{<<: *run, error_code: "000630"}]
    expect:
      - {at: 0, trigger: oncall, says: "runs of ETL.OPS.LOAD that timed out: 1"}
  - name: another failure is no timeout
    monitors: task-timeouts
    tables:
      task_history: [*run]
    expect: *quiet

  - name: a cancelled run warns
    monitors: task-cancellations
    tables:
      task_history: [{<<: *run, state: CANCELLED}]
    expect:
      - {at: 0, trigger: oncall, severity: warning}
  - name: a skipped run is not cancelled
    monitors: task-cancellations
    tables:
      task_history: [{<<: *run, state: SKIPPED}]
    expect: *quiet

  - name: a task that only fails has not run
    monitors: task-not-run
    tables:
      task_history: [*run, {<<: *run, state: SUCCEEDED, completed_time: -26h}]
    expect:
      - {at: 0, trigger: oncall, key: {task: ETL.OPS.LOAD}, value: 26h}
  - name: the view's latency is allowed for
    monitors: task-not-run
    tables:
      task_history: [{<<: *run, state: SUCCEEDED, completed_time: -25h30m}]
    expect: *quiet

  - name: a suspended task pages until it is resumed
    monitors: task-suspended
    query:
      - &task {database_name: ETL, schema_name: OPS, name: LOAD, state: suspended, last_suspended_on: -1h, last_suspended_reason: SUSPENDED_DUE_TO_ERRORS}
    timeline:
      - {at: +9m, query: [{<<: *task, state: started}]}
    expect:
      - {at: 0, trigger: oncall, key: {task: ETL.OPS.LOAD}, says: suspended}
      - {at: +10m, resolve: oncall}
  - name: a started task is fine whatever suspended it last, and so is dropping it
    monitors: task-suspended
    query: [{<<: *task, state: started}, {<<: *task, name: OLD, state: started}]
    timeline:
      - {at: +9m, query: [{<<: *task, state: started}]}
    expect:
      - {at: +30m, status: ok}
  - name: seeing no task at all is not health
    monitors: task-suspended
    query: &none
      columns: {database_name: text, schema_name: text, name: text, state: text, last_suspended_on: timestamptz, last_suspended_reason: text}
    expect:
      - {at: 0, trigger: oncall, status: no_data}

  - name: a role that sees no tasks is reported
    monitors: tasks-visible
    query: *none
    expect:
      - {at: 0, trigger: oncall, says: sees 0 tasks}
  - name: a role that sees a task is not
    monitors: tasks-visible
    query: [*task]
    expect: *quiet
