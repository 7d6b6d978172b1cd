name: new-message
description: The log has a kind of message that it never had before. Look for a release or a change of configuration.
params:
  table:
  time: time
  column: message
  where: 1 = 1
  # While the log is younger than this, every message is new.
  learn_hours: 24
  window: 1h
which:
  # A kind is a message's first line, with a mark for each quoted text and each word that has a digit.
  query: |
    select message, first_seen
    from (
      select left(regexp_replace(split_part(message, chr(10), 1), '"[^"]*"|\B''[^'']*''|[^\s=]*\d\S*', '*', 'g'), 200) as message,
        min(first_seen) as first_seen
      from (
        select cast(${column:identifier} as varchar) as message, min(${time:sql}) as first_seen
        from ${table:identifier}
        where (${where:sql}) and ${column:identifier} is not null
        group by 1
      )
      group by 1
    )
    where first_seen >= (select min(${time:sql}) from ${table:identifier}) + to_hours(${learn_hours:number})
  time: first_seen
  by: [message]
  forget_after: ${window}
what:
  sql: 1 = 1
  window: ${window}
severity: warning
summary: "new in ${table}: ${message}"
