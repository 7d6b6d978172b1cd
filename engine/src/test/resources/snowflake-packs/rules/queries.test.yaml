tests:
  - name: a failed call pages under its procedure's name, even if it never compiled
    monitors: procedure-failures
    tables:
      query_history:
        - &query {query_id: q1, query_type: CALL, query_text: "call ops.load('acme')", database_name: ETL, user_name: LOADER, role_name: ETL,
            warehouse_name: WH, warehouse_size: Small, cluster_number: 1, execution_status: SUCCESS, error_code: null,
            start_time: -51m, end_time: -50m, total_elapsed_time: 1000, transaction_blocked_time: 0}
        - &failed {<<: *query, execution_status: FAIL, error_code: 100132}
        - {<<: *failed, execution_status: fail, query_type: UNKNOWN, query_text: " CALL OPS.LOAD ()"}
    expect:
      - {at: 0, trigger: oncall, key: {procedure_name: OPS.LOAD}, says: "failed calls of OPS.LOAD: 2"}
  - name: blanks and comments neither hide a call nor garble its name
    monitors: procedure-failures
    tables:
      query_history:
        - {<<: *failed, query_type: UNKNOWN, query_text: "\n\tcall ops.load()"}
        - {<<: *failed, query_text: "-- recall (nightly)\n/* {\"app\": \"caller\"} **/ CALL /* a */\nops.load\n('acme')"}
        - {<<: *failed, query_type: UNKNOWN, query_text: "// once\r\ncall ops.load(1); -- call other()"}
    expect:
      - {at: 0, trigger: oncall, says: "failed calls of OPS.LOAD: 3"}
  - name: a procedure without a name gives none of its text to the key
    monitors: slow-procedures
    tables:
      query_history: [{<<: *query, total_elapsed_time: 1800001, query_text: "with p as procedure () returns int as 'secret' call p()"}]
    expect:
      - {at: 0, trigger: oncall, key: {procedure_name: (anonymous)}}
  - name: a failed select is no failed call
    monitors: procedure-failures
    tables:
      query_history: [*query, {<<: *failed, query_type: UNKNOWN, query_text: select recall from t}, {<<: *failed, query_type: UNKNOWN, query_text: "-- call p()\nselect 1"}]
    expect: &quiet
      - {at: 0, status: ok}

  - name: a call past the limit warns
    monitors: slow-procedures
    tables:
      query_history: [{<<: *query, total_elapsed_time: 1800001}]
    expect: &fires
      - {at: 0, trigger: oncall, value: 1}
  - name: a call at the limit does not
    monitors: slow-procedures
    tables:
      query_history: [{<<: *query, total_elapsed_time: 1800000}]
    expect: *quiet

  - name: both a hidden object and a missing privilege are denials
    monitors: access-denied
    tables:
      query_history: [{<<: *failed, error_code: "002003"}, {<<: *failed, error_code: "003001"}]
    expect:
      - {at: 0, trigger: oncall, says: "LOADER as ETL that were denied access: 2"}
  - name: so are a hidden procedure and a view over a hidden table
    monitors: access-denied
    tables:
      query_history: [{<<: *failed, error_code: "002141"}, {<<: *failed, error_code: "002037"}]
    expect:
      - {at: 0, trigger: oncall, value: 2}
  - name: another error is no denial
    monitors: access-denied
    tables:
      query_history: [*query, *failed]
    expect: *quiet

  - name: a long wait for a lock warns
    monitors: lock-waits
    tables:
      query_history: [{<<: *query, transaction_blocked_time: 61000}]
    expect: *fires
  - name: a short wait does not
    monitors: lock-waits
    tables:
      query_history: [{<<: *query, transaction_blocked_time: 59000}]
    expect: *quiet

  - name: a writer that is turned away from a lock queue pages
    monitors: aborted-writers
    tables:
      query_history: [{<<: *failed, error_code: 625}]
    expect: *fires
  - name: a timeout is no aborted writer
    monitors: aborted-writers
    tables:
      query_history: [{<<: *failed, error_code: 630}]
    expect: *quiet

  - name: 180 queries in 15 minutes are 0.2 a second
    monitors: query-rate
    tables:
      query_history: [{<<: *query, $times: 180}]
    expect:
      - {at: 0, trigger: oncall, says: WH ran 0.2 queries a second}
  - name: queries without a warehouse do not count
    monitors: query-rate
    tables:
      query_history: [{<<: *query, $times: 90}, {<<: *query, warehouse_name: null, $times: 100}, {<<: *query, warehouse_size: null, $times: 100}]
    expect: *quiet

  - name: one slow workload warns alone
    monitors: query-latency
    tables:
      query_history: [{<<: *query, $times: 100}, {<<: *query, role_name: BI, total_elapsed_time: 12000, $times: 20}]
    expect:
      - {at: 0, trigger: oncall, key: {workload: BI}, says: BI on WH takes 12 s}
  - name: statements that used no warehouse dilute neither latency nor timeouts
    monitors: [query-latency, query-timeout-rate]
    tables:
      query_history:
        - {<<: *query, total_elapsed_time: 12000, $times: 19}
        - {<<: *failed, total_elapsed_time: 12000, error_code: 630}
        - {<<: *query, warehouse_size: null, total_elapsed_time: 20, $times: 1000}
    expect:
      - {at: 0, monitor: query-latency, trigger: oncall, value: 12}
      - {at: 0, monitor: query-timeout-rate, trigger: oncall, value: 5}
  - name: one slow query does not
    monitors: query-latency
    tables:
      query_history: [{<<: *query, $times: 40}, {<<: *query, total_elapsed_time: 600000}]
    expect: *quiet

  - name: a tenth of the queries failing pages
    monitors: query-failure-rate
    tables:
      query_history: [{<<: *query, $times: 18}, *failed, {<<: *failed, execution_status: INCIDENT}]
    expect:
      - {at: 0, trigger: oncall, says: 10% of the queries on WH failed}
  - name: a few queries make no rate
    monitors: query-failure-rate
    tables:
      query_history: [*query, *failed]
    expect:
      - {at: 0, status: no_data}

  - name: one timeout in twenty pages
    monitors: query-timeout-rate
    tables:
      query_history: [{<<: *query, $times: 19}, {<<: *failed, error_code: 630}]
    expect:
      - {at: 0, trigger: oncall, value: 5}
  - name: other failures do not
    monitors: query-timeout-rate
    tables:
      query_history: [{<<: *failed, $times: 20}]
    expect: *quiet

  - name: a third cluster warns
    monitors: active-clusters
    tables:
      query_history: [*query, {<<: *query, cluster_number: 2}, {<<: *query, cluster_number: 3}]
    expect:
      - {at: 0, trigger: oncall, value: 3}
  - name: two clusters do not
    monitors: active-clusters
    tables:
      query_history: [*query, {<<: *query, cluster_number: 2}, {<<: *query, cluster_number: null}]
    expect: *quiet

  - name: a brief query in three minutes of four costs 0.75
    monitors: relative-cost
    tables:
      query_history: [{<<: *query, start_time: -20h, end_time: -19h59m59s, $every: 1m, $times: 1080}]
    expect:
      - {at: 0, trigger: oncall, key: {user_name: LOADER}, value: 0.75}
  - name: a burst, and queries that the cache answers, cost next to nothing
    monitors: relative-cost
    tables:
      query_history:
        - {<<: *query, $times: 1000}
        - {<<: *query, warehouse_size: null, start_time: -20h, end_time: -20h, $every: 1m, $times: 800}
    expect:
      - {at: 0, status: ok, value: 0.0014}

  - name: a reader outside the list pages, whatever the letter case
    monitors: sensitive-access
    query:
      - &read {query_id: q1, query_start_time: -2h, user_name: ROLL, object_name: HR.PUBLIC.PEOPLE, column_name: SSN}
    expect:
      - {at: 0, trigger: oncall, says: ROLL read sensitive columns of HR.PUBLIC.PEOPLE}
  - name: a listed reader, or another column, does not
    monitors: sensitive-access
    query: [{<<: *read, user_name: PAYROLL}, {<<: *read, column_name: SSN_HASH}, {<<: *read, object_name: R.PUBLIC.PEOPLE}]
    expect: *quiet
  - name: an access history without a row is an error
    monitors: sensitive-reads
    tables:
      reads: [{<<: *read, user_name: PAYROLL}]
      access_history: {columns: {query_start_time: timestamptz}}
    expect:
      - {at: 0, status: error, says: needs Enterprise Edition}
  - name: one with rows is not
    monitors: sensitive-reads
    tables:
      reads: [*read]
      access_history: [{query_start_time: -30d}]
    expect:
      - {at: 0, trigger: oncall, value: 1}
