name: tasks-visible
description: Belfry's role sees fewer tasks than it should, and Snowflake silently hides the others. Grant it MONITOR on them.
params:
  min: 1
needs: [snowflake/tasks]
which:
  query: show tasks in account
what:
  measure: count(*)
  below: ${min}
every: 5m
summary: Belfry's role sees ${value} tasks, and should see at least ${min}
