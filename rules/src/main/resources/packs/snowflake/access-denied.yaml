name: access-denied
description: Queries failed on an object that is missing or not granted. Open the query for the object's name, and check SHOW GRANTS TO ROLE; replacing an object drops its grants.
params:
  window: 1h
needs: [snowflake/governance-viewer]
which:
  table: snowflake.account_usage.query_history
  time: end_time
  by: [role_name, user_name]
what:
  # A hidden object, a view over one, a hidden function or procedure, and a missing privilege.
  sql: try_cast(cast(error_code as varchar) as integer) in (2003, 2037, 2141, 3001)
  window: ${window}
severity: warning
summary: "queries of ${user_name} as ${role_name} that were denied access: ${value}"
show: [query_id, end_time, error_code]
