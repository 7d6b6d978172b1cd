tests:
  - name: one error in three pages, and a service with few lines does not
    monitors: error-rate
    tables:
      app:
        - {service: checkout, level: INFO, time: -4m, $every: 1m, $times: 4}
        - {service: checkout, level: error, time: -2m, $every: 1m, $times: 2}
        - {service: mailer, level: ERROR, time: -1m}
    expect:
      - {at: +0s, key: {service: checkout}, trigger: oncall}

  - name: a service that stops writing pages
    monitors: service-silent
    tables:
      app:
        - {service: checkout, time: -1m, $every: 10m, $times: 5}
        - {service: mailer, time: -1m}
    expect:
      - {at: +30m, key: {service: mailer}, trigger: oncall}

  - name: a new kind of error is told, and an old one with other numbers is not
    monitors: new-error
    tables:
      app:
        - {level: ERROR, message: "order 17 timed out after 30s", time: -3d}
        - {level: ERROR, message: "order 18 timed out after 31s", time: -10m}
        - {level: ERROR, message: "can't find table 'carts' on db-2", time: -5m}
    expect:
      - {at: +0s, key: {message: "can't find table * on *"}, trigger: oncall}

  - name: server errors count by path, whatever its ids
    monitors: server-errors
    tables:
      access:
        - {path: "/orders/17/pay?retry=1", status: 502, time: -3m}
        - {path: /orders/18/pay, status: 500, time: -2m, $every: 1m, $times: 2}
        - {path: /cart, status: 404, time: -4m, $every: 1m, $times: 4}
    expect:
      - {at: +0s, key: {path: "/orders/:id/pay"}, value: 3, trigger: oncall}
