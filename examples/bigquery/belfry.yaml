operators: [data-engineers]

sources:
  lake:
    type: bigquery
    project: acme-data
    location: EU
    credentials_file: ${BIGQUERY_KEY_FILE}

destinations:
  data-engineers:
    type: log # in production: email, slack or pagerduty
