name: silent
description: A service has stopped writing to its log. Check that it runs, and that its log is still shipped.
params:
  max_age: 15m
what:
  freshness: ${max_age}
every: 1m
