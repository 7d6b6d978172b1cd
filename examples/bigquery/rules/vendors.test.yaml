from: 2024-03-21 08:00Z

tests:
  - name: a usual file tells nobody
    tables:
      vendor_rows:
        - {vendor: claims, file_date: 2024-03-01, $every: 1d, $times: 20}
    expect:
      - {at: +0s, status: ok, grade: normal}

  - name: a missing file pages
    tables:
      vendor_rows:
        - {vendor: claims, file_date: 2024-03-01, $every: 1d, $times: 19}
    expect:
      - {at: +0s, key: {vendor: claims}, grade: missing, trigger: data-engineers}
