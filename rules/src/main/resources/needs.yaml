# What the built-in packs need. A rule names one under `needs`.
snowflake/usage-viewer:
  what: the database role SNOWFLAKE.USAGE_VIEWER
  query: select count(*) from snowflake.account_usage.task_history where 1 = 0
  fix: grant database role snowflake.usage_viewer to role ${role};

snowflake/governance-viewer:
  what: the database role SNOWFLAKE.GOVERNANCE_VIEWER
  query: select count(*) from snowflake.account_usage.query_history where 1 = 0
  fix: grant database role snowflake.governance_viewer to role ${role};

snowflake/object-viewer:
  what: the database role SNOWFLAKE.OBJECT_VIEWER
  query: select count(*) from snowflake.account_usage.tables where 1 = 0
  fix: grant database role snowflake.object_viewer to role ${role};

snowflake/access-history:
  what: an access history, which stays empty on Standard Edition
  query: select 1 from snowflake.account_usage.access_history limit 1
  fix: alter account <name> set edition = 'ENTERPRISE'; -- as an administrator of the organization

snowflake/task-runs:
  what: to see the runs of tasks
  query: select 1 from table(snowflake.information_schema.task_history(result_limit => 1))
  fix: grant monitor execution on account to role ${role};

snowflake/tasks:
  what: to see tasks
  query: show tasks in account
  fix: >-
    grant usage on database <name> to role ${role}; grant usage on all schemas in database <name> to role ${role};
    grant monitor on all tasks in database <name> to role ${role};

snowflake/log-level:
  what: a LOG_LEVEL that keeps errors
  query: show parameters like 'LOG_LEVEL' in account
  has: {value: [TRACE, DEBUG, INFO, WARN, ERROR]}
  fix: alter account set log_level = error;

snowflake/trace-level:
  what: a TRACE_LEVEL that keeps span events
  query: show parameters like 'TRACE_LEVEL' in account
  has: {value: [ON_EVENT, ALWAYS]}
  fix: alter account set trace_level = on_event;

snowflake/log-or-trace-level:
  what: a LOG_LEVEL or TRACE_LEVEL that keeps exceptions
  query: show parameters like '%_LEVEL' in account
  has: {key: [LOG_LEVEL, TRACE_LEVEL], value: [TRACE, DEBUG, INFO, WARN, ERROR, ON_EVENT, ALWAYS]}
  fix: alter account set log_level = error;

snowflake/exception-reporting:
  what: unhandled exceptions to be reported
  query: show parameters like 'ENABLE_UNHANDLED_EXCEPTIONS_REPORTING' in account
  has: {value: "true"}
  fix: alter account set enable_unhandled_exceptions_reporting = true;
