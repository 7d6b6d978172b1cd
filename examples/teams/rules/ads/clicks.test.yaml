tests:
  - name: pages the team's on-call when clicks stop
    tables:
      clicks:
        - {campaign: spring, cost: 0.4, clicked_at: -1m}
    expect:
      - {at: +30m, trigger: ads-oncall}
