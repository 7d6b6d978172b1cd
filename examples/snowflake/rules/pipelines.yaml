# The same monitors watch the pipeline log of each account, and the files.
defaults:
  for_each:
    query: select tenant, max_age, team from tenants where enabled
  which:
    source: [prod-*, files]
    table: pipeline_log
    time: logged_at
    where: tenant = ${tenant}
    lag: 30m # twice the dynamic table's target lag, which Snowflake only aims at
  who: ["chat:#team-${team}"]

monitors:
  - name: tenant-late
    which:
      where: status = 'SUCCEEDED'
    what:
      freshness: ${max_age}

  - name: step-failed
    which:
      where: status <> 'STARTED'
      by: [pipeline, step]
    what:
      sql: status = 'FAILED'
      window: 1h
      latest: true
    summary: ${step} of ${pipeline} failed for ${tenant}
    show: [run_id, logged_at, message]
