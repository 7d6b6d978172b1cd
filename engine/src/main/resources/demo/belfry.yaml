operators: [platform-oncall]
web:
  listen: 127.0.0.1:PORT
  url: http://127.0.0.1:PORT

sources:
  warehouse:
    type: duckdb
    init: warehouse.sql
    lineage: {dbt: manifest.json}
  logs:
    type: duckdb
    tables:
      queues: queues.jsonl
  lake:
    type: duckdb
    tables:
      landing.shipments: lake/shipments.csv
      landing.accounts: lake/accounts.csv
      landing.clicks: lake/clicks.csv
      landing.fx_rates: lake/fx_rates.csv

# In real use these are PagerDuty, Slack or email.
destinations:
  data-oncall: {type: log}
  data-chat: {type: log}
  platform-oncall: {type: log}
