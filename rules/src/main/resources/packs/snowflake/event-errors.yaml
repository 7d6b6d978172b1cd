name: event-errors
description: Code logged an error. Select the event table's rows with that query's id for the message and what led to it.
params:
  table: snowflake.telemetry.events_view
  window: 1h
needs:
  - snowflake/log-level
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
  by: [database_name, executable]
what:
  sql: record_type = 'LOG' and record['severity_text']::varchar in ('ERROR', 'FATAL')
  window: ${window}
summary: "errors logged by ${executable}: ${value}"
show: [query_id, timestamp]
