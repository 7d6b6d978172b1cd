name: dynamic-table-stale
description: A dynamic table holds old data. Check with SHOW DYNAMIC TABLES that neither it nor a table that it reads is suspended, and that rows still arrive.
params:
  max_age:
  # true also catches a stopped feed: a refresh that found nothing new then does not count.
  new_data: false
needs: [snowflake/usage-viewer]
which:
  # DATA_TIMESTAMP of a refresh that succeeded says how far the table has caught up. LAST_ALTERED does not: DDL and maintenance move it.
  query: |
    select * from snowflake.account_usage.dynamic_table_refresh_history
    where state = 'SUCCEEDED' and not (cast(${new_data} as boolean) and refresh_action = 'NO_DATA')
  time: data_timestamp
  by: [qualified_name]
what:
  freshness: ${max_age}
summary: the data of ${qualified_name} is more than ${max_age} old
