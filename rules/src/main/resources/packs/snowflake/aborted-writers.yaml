name: aborted-writers
description: Snowflake aborted statements because too many waited for one table's lock, so their writes are missing. Run them again, and batch the writers or have them insert.
params:
  window: 1h
needs: [snowflake/governance-viewer]
which:
  table: snowflake.account_usage.query_history
  time: end_time
  by: [database_name, user_name]
what:
  sql: try_cast(cast(error_code as varchar) as integer) = 625
  window: ${window}
summary: "statements of ${user_name} aborted in a lock queue: ${value}"
show: [query_id, end_time]
