tests:
  - name: pages the team's on-call when clicks stop
    tables:
      clicks:
        - {campaign: spring, cost: 0.4, clicked_at: 0m}
    expect:
      - {at: +35m, trigger: ads-oncall}
