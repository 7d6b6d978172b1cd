name: lock-waits
description: Statements waited for another transaction's lock. SHOW LOCKS IN ACCOUNT names the holder. Writers that update one log table should insert, or log to an event table.
params:
  max_seconds: 60
  window: 1h
needs: [snowflake/governance-viewer]
which:
  table: snowflake.account_usage.query_history
  time: end_time
  by: [database_name, user_name]
what:
  sql: transaction_blocked_time > 1000 * ${max_seconds:number}
  window: ${window}
severity: warning
summary: "statements of ${user_name} that waited over ${max_seconds} s for a lock: ${value}"
show: [query_id, end_time, transaction_blocked_time]
