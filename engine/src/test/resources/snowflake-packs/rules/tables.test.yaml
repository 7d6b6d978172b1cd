tests:
  - name: a refresh that failed upstream pages
    monitors: dynamic-table-failures
    tables:
      dynamic_table_refresh_history:
        - &refresh {qualified_name: ETL.OPS.ORDERS, database_name: ETL, schema_name: OPS, name: ORDERS,
            state: SUCCEEDED, state_code: null, query_id: q1, refresh_action: INCREMENTAL,
            data_timestamp: -2h, refresh_end_time: -119m, completion_target: -115m, target_lag_sec: 600}
        - &upstream {<<: *refresh, state: UPSTREAM_FAILED, data_timestamp: -1h, refresh_end_time: null}
    expect: &fires
      - {at: 0, trigger: oncall, key: {qualified_name: ETL.OPS.ORDERS}}
  - name: a later success makes it good
    monitors: dynamic-table-failures
    tables:
      dynamic_table_refresh_history: [*refresh, {<<: *upstream, data_timestamp: -3h}]
    expect: &quiet
      - {at: 0, status: ok}

  - name: a refresh that ends after its target warns
    monitors: dynamic-table-lag
    tables:
      dynamic_table_refresh_history: [{<<: *refresh, refresh_end_time: -110m}]
      tables: &listed
        - &dropped {table_catalog: ETL, table_schema: OPS, table_name: ORDERS, created: -9d, deleted: -8d}
        - {<<: *dropped, created: -8d, deleted: null}
    expect: *fires
  - name: one that ends in time does not
    monitors: dynamic-table-lag
    tables:
      dynamic_table_refresh_history: [*refresh]
      tables: *listed
    expect: *quiet

  - name: a table that stops refreshing warns once the view would have shown a refresh, until one is in time
    monitors: dynamic-table-lag
    tables:
      dynamic_table_refresh_history: [*refresh, {<<: *refresh, state: EXECUTING, data_timestamp: -115m, refresh_end_time: null}]
      tables: *listed
    timeline:
      - at: +3h
        insert:
          dynamic_table_refresh_history: [{<<: *refresh, data_timestamp: +170m, refresh_end_time: +171m, completion_target: +175m}]
    expect:
      - {at: +1h30m, trigger: oncall, key: {qualified_name: ETL.OPS.ORDERS}}
      - {at: +3h, resolve: oncall}
  - name: a dropped table does not warn
    monitors: dynamic-table-lag
    tables:
      dynamic_table_refresh_history: [*refresh]
      tables: [{<<: *dropped, deleted: -115m}]
    expect:
      - {at: +3h, status: ok}
  - name: dropping a stopped table ends its warning
    monitors: dynamic-table-lag
    tables:
      dynamic_table_refresh_history: [*refresh]
      tables: [{<<: *dropped, table_name: OTHER}]
    timeline:
      - at: +3h
        insert:
          tables: [{<<: *dropped, deleted: +2h}]
    expect:
      - {at: +1h30m, trigger: oncall}
      - {at: +3h, resolve: oncall}
  - name: a table that is made again gets its time to refresh
    monitors: dynamic-table-lag
    tables:
      dynamic_table_refresh_history: [*refresh]
      tables: [{<<: *dropped, deleted: -115m}, {<<: *dropped, created: -30m, deleted: null}]
    expect:
      - {at: +2h30m, status: ok}
      - {at: +3h, trigger: oncall}

  - name: refreshes that find nothing keep a table fresh, unless it must get new data
    monitors: [dynamic-table-stale, dynamic-table-unfed]
    tables:
      dynamic_table_refresh_history: [{<<: *refresh, data_timestamp: -5h}, {<<: *refresh, refresh_action: NO_DATA}]
    expect:
      - {at: 0, monitor: dynamic-table-stale, status: ok}
      - {at: 0, monitor: dynamic-table-unfed, trigger: oncall}
  - name: a stale table stays stale when it is altered, or a refresh fails
    monitors: dynamic-table-stale
    tables:
      dynamic_table_refresh_history: [{<<: *refresh, data_timestamp: -5h}, *upstream]
      tables: [{table_catalog: ETL, table_schema: OPS, table_name: ORDERS, last_altered: -1m}]
    expect: *fires
  - name: a table is fresh within its limit and the view's latency
    monitors: dynamic-table-stale
    tables:
      dynamic_table_refresh_history: [*refresh]
    expect: *quiet

  - name: a partial load pages, though it took a day to appear
    monitors: load-failures
    tables:
      copy_history:
        - &load {table_catalog_name: ETL, table_schema_name: RAW, table_name: ORDERS, file_name: a.csv, status: Partially loaded, error_count: 2, last_load_time: -1d}
        - {<<: *load, status: Load failed}
      query_history:
        - &copy {query_id: q1, query_type: COPY, query_text: copy into orders from @stage, database_name: ETL, schema_name: RAW, execution_status: SUCCESS, end_time: -1h}
    expect:
      - {at: 0, trigger: oncall, says: "into ETL.RAW.ORDERS: 2"}
  - name: loaded and skipped files do not
    monitors: load-failures
    tables:
      copy_history: [{<<: *load, status: Loaded}, {<<: *load, status: Load skipped}]
      query_history: [*copy, {<<: *copy, query_type: UNKNOWN, query_text: copy into @stage from orders, execution_status: FAIL}]
    expect: *quiet
  - name: a COPY that aborts pages under its table, however that is named
    monitors: load-failures
    tables:
      copy_history: [{<<: *load, status: Loaded}]
      query_history:
        - &aborted {<<: *copy, execution_status: FAIL}
        - {<<: *aborted, schema_name: PUBLIC, query_text: "/* nightly */\nCOPY INTO raw.orders(id) FROM @stage"}
        - {<<: *aborted, query_type: UNKNOWN, database_name: null, query_text: 'copy into "ETL"."RAW"."ORDERS" from @stage'}
    expect:
      - {at: 0, trigger: oncall, says: "into ETL.RAW.ORDERS: 3"}

  - name: a queue warns
    monitors: warehouse-queue
    tables:
      warehouse_load_history: [{warehouse_name: WH, end_time: -3h5m, avg_queued_load: 2.5}]
    expect:
      - {at: 0, trigger: oncall, says: 2.5 queries queued on WH}
  - name: a moment's queue does not
    monitors: warehouse-queue
    tables:
      warehouse_load_history: [{warehouse_name: WH, end_time: -3h5m, avg_queued_load: 0.2}]
    expect: *quiet

  - name: ten times the usual credits warn
    monitors: credit-spike
    tables:
      warehouse_metering_history:
        - &usual {warehouse_name: WH, start_time: -504h, credits_used_compute: 2, $every: 1h, $times: 500}
        - {warehouse_name: WH, start_time: -4h, credits_used_compute: 20}
    expect:
      - {at: 0, trigger: oncall, value: 20}
  - name: one credit more than usual does not
    monitors: credit-spike
    tables:
      warehouse_metering_history: [*usual, {warehouse_name: WH, start_time: -4h, credits_used_compute: 3}]
    expect: *quiet
