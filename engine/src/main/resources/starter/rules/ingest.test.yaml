# yaml-language-server: $schema=../schemas/test.json
# "belfry test" runs the monitors of ingest.yaml on these rows, with a clock that starts at "from".
from: 2024-03-01 06:00

tests:
  - name: pages when a tenant is three hours late, and resolves with its next success
    tables:
      job_runs:
        - {finished_at: -10m, tenant: acme, job: ingest, status: SUCCEEDED}
        - {finished_at: +1h, tenant: acme, job: ingest, status: FAILED}
        - {finished_at: +4h, tenant: acme, job: ingest, status: SUCCEEDED}
    expect:
      - {at: +3h, trigger: data-oncall, key: {tenant: acme}}
      - {at: +4h, resolve: data-oncall, key: {tenant: acme}}
