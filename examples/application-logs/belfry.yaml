operators: [oncall]

sources:
  logs:
    type: duckdb
    tables:
      access: {path: logs/access.log, format: combined}
      app:
        path: logs/app.log
        pattern: '(?<time>\d\S+ \S+) (?<level>[A-Z]+) +\[(?<service>\w+)\] (?<message>.*)'

destinations:
  oncall:
    type: log # in production: pagerduty, slack or email
