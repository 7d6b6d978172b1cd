name: unhandled-exceptions
description: A procedure or function ended in an exception that it did not catch. Its event has exception.message and exception.stacktrace in RECORD_ATTRIBUTES.
params:
  table: snowflake.telemetry.events_view
  window: 1h
needs:
  - snowflake/log-or-trace-level
  - snowflake/exception-reporting
  - what: to read the event table
    query: select count(*) from ${table:identifier} where 1 = 0
    fix: >-
      grant application role snowflake.events_viewer to role ${role};
      -- or, for an event table of your own: grant select on table <name> to role ${role};
which:
  query: |
    select *,
      resource_attributes['snow.database.name']::varchar as database_name,
      resource_attributes['snow.executable.name']::varchar as executable,
      resource_attributes['snow.query.id']::varchar as query_id
    from ${table:identifier}
  time: timestamp
  zone: UTC
  lag: 10m
  by:
    database_name: database_name
    executable: executable
    exception: record_attributes['exception.type']::varchar
what:
  # Snowflake records one as a log entry, as a span event, or as both.
  sql: >-
    (record_type = 'LOG' and value::varchar = 'exception')
    or (record_type = 'SPAN_EVENT' and record['name']::varchar = 'exception')
  window: ${window}
summary: ${executable} ended in an unhandled ${exception}
show: [query_id, timestamp]
