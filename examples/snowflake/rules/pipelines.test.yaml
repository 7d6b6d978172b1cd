for_each:
  - {tenant: acme, max_age: 2h, team: retail}
  - {tenant: globex, max_age: 26h, team: finance}

tests:
  - name: each tenant has its own limit and its own team
    source: prod-eu
    tables: &late
      pipeline_log:
        - &done {logged_at: -1h, tenant: acme, pipeline: orders, run_id: r1, step: load, status: SUCCEEDED, message: null}
        - {<<: *done, tenant: globex}
    to: +3h
    expect: &acme-late
      - {at: +1h45m, monitor: tenant-late, trigger: "chat:#team-retail", key: {tenant: acme}}

  - name: the files are judged in the same way
    source: files
    tables: *late
    to: +3h
    expect: *acme-late

  - name: a failed step stays open while it is retried, until it succeeds
    monitors: step-failed
    tables:
      pipeline_log:
        - {<<: *done, tenant: globex, status: FAILED, logged_at: +5m}
        - {<<: *done, tenant: globex, status: STARTED, logged_at: +2h}
        - {<<: *done, tenant: globex, logged_at: +2h20m}
    expect:
      - {at: +15m, trigger: "chat:#team-finance", says: load of orders failed for globex}
      - {at: +2h30m, resolve: "chat:#team-finance"}
