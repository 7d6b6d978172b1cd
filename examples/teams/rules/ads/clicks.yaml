monitors:
  - name: ads-clicks-stale
    which: {table: clicks, time: clicked_at}
    what: {freshness: 30m}
    every: 5m
