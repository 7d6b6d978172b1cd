defaults:
  who: [oncall]

monitors:
  - name: error-rate
    use: logs/error-rate
    with: {max_percent: 10, min_lines: 5}
    which: {table: app, time: time, by: [service]}

  - name: service-silent
    use: logs/silent
    with: {max_age: 30m}
    which: {table: app, time: time, by: [service]}

  - name: new-error
    use: logs/new-message
    with: {table: app, where: level = 'ERROR'}

  - name: server-errors
    use: logs/server-errors
    with: {max: 2}
    which: {table: access}
