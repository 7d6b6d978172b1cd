name: error-rate
description: Too many of a log's lines are errors. Read the newest of them, and look for a release or a failing dependency.
params:
  column: level
  errors: [ERROR, ERR, FATAL, CRITICAL, CRIT, SEVERE, PANIC, ALERT, EMERG]
  max_percent: 5
  min_lines: 20
  window: 5m
what:
  measure: >-
    case when count(*) >= ${min_lines:number}
    then 100.0 * count(case when upper(cast(${column:identifier} as varchar)) in (${errors}) then 1 end) / count(*) end
  window: ${window}
  above: ${max_percent}
no_data: ok
summary: ${value}% of the lines are errors; the limit is ${limit}%
