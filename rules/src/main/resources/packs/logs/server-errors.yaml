name: server-errors
description: A path answers with server errors. Read the log of the application behind it.
params:
  max: 5
  window: 5m
which:
  time: time
  where: status >= 500
  # Without its query and its ids, so that /orders/17 and /orders/18 are one key.
  by:
    path: regexp_replace(split_part(path, '?', 1), '/([0-9]+|[0-9a-fA-F-]{16,})\b', '/:id', 'g')
  forget_after: 1h
what:
  # The status is tested here too, since a monitor's own `where` replaces the one above.
  measure: count(case when status >= 500 then 1 end)
  window: ${window}
  above: ${max}
summary: ${path} gave ${value} server errors; the limit is ${limit}
