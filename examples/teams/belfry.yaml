operators: [platform]

sources:
  warehouse:
    type: duckdb # in production: a database that holds the table of monitors.sql
    tables:
      clicks: clicks.csv
      monitors: monitors.csv

destinations: # in production: slack, pagerduty or email
  platform: {type: log}
  ads-chat: {type: log}
  ads-oncall: {type: log}

teams:
  ads:
    members: [ads-engineers]
    sources: [warehouse]
    destinations: [ads-*]
    who: {warning: [ads-chat], critical: [ads-oncall]}
    budget: 30m

rule_tables:
  self-service:
    source: warehouse
    team: ads
    query: select * from monitors
