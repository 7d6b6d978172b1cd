name: relative-cost
description: One user keeps a warehouse awake for much of the day. belfry cost shows what it would save to run those queries together, or not at all.
params:
  max: 0.5
needs: [snowflake/governance-viewer]
which:
  query: |
    select warehouse_name, role_name, user_name, date_trunc('minute', start_time) as first_minute,
      datediff('minute', min(start_time), max(end_time)) + 1 as minutes
    from snowflake.account_usage.query_history
    where start_time >= ${window_start} and start_time < ${window_end} and warehouse_size is not null
    group by 1, 2, 3, 4
  time: first_minute
  by: [warehouse_name, role_name, user_name]
what:
  measure: coalesce(sum(minutes), 0) / 1440.0
  window: 1d
  above: ${max}
every: 1h
severity: warning
summary: ${user_name} has a relative cost of ${value} on ${warehouse_name}; the limit is ${limit}
