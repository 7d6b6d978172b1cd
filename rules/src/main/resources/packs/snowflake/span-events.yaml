name: span-events
description: Code reported an event that needs a look. Select the event table's rows with that query's id for its other attributes.
params:
  event:
  attribute:
  values:
  table: snowflake.telemetry.events_view
  window: 1h
  # A span's events are written when it ends, under the time at which they happened.
  lag: 1h
needs:
  - snowflake/trace-level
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
  lag: ${lag}
  by: [database_name, executable]
what:
  sql: >-
    record_type = 'SPAN_EVENT' and record['name']::varchar = ${event}
    and record_attributes[${attribute}]::varchar in (${values})
  window: ${window}
summary: "${event} events of ${executable} whose ${attribute} is ${values}: ${value}"
show: [query_id, timestamp]
