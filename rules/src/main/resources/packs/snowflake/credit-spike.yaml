name: credit-spike
description: A warehouse used far more credits than is usual for that hour. Look for a resize, added clusters or a runaway query.
params:
  min_credits: 2
  sensitivity: medium
needs: [snowflake/usage-viewer]
which:
  table: snowflake.account_usage.warehouse_metering_history
  time: start_time
  by: [warehouse_name]
what:
  # Cloud services arrive three hours later than compute, and are mostly free.
  measure: sum(credits_used_compute)
  per: 1h
  anomaly: spike
  sensitivity: ${sensitivity}
  floor: ${min_credits}
every: 1h
severity: warning
summary: ${warehouse_name} used ${value} credits in an hour, far more than usual
