openapi: 3.1.0
info:
  title: Belfry
  version: "1"
  description: >-
    What is firing and why, and the actions of on-call. Times are ISO 8601 in UTC. The read-only token may use GET
    alone. A body has at most 1,000,000 bytes.
servers:
  - url: /api/v1
security:
  - token: []

paths:
  /status:
    get:
      operationId: getStatus
      summary: The health of sources, destinations, monitors and rule files
      responses:
        "200":
          description: How things stand
          content: {application/json: {schema: {$ref: "#/components/schemas/Status"}}}
        default: {$ref: "#/components/responses/Error"}
  /alerts:
    get:
      operationId: listAlerts
      summary: The open alerts
      parameters:
        - {name: monitor, in: query, description: A name or a glob, schema: {type: string, default: "*"}}
        - $ref: "#/components/parameters/source"
        - $ref: "#/components/parameters/key"
        - $ref: "#/components/parameters/label"
      responses:
        "200":
          description: The most pressing first
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Alert"}}}}
        default: {$ref: "#/components/responses/Error"}
  /monitors/{name}/why:
    get:
      operationId: explain
      summary: Why someone was, or was not, told
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/source"
        - $ref: "#/components/parameters/key"
        - $ref: "#/components/parameters/label"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: The findings and the timeline
          content: {application/json: {schema: {$ref: "#/components/schemas/Why"}}}
        default: {$ref: "#/components/responses/Error"}
  /acknowledgements:
    post:
      operationId: acknowledge
      summary: Acknowledge the firing alerts that match
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/Selector"
                - type: object
                  required: [author]
                  properties: {author: {type: string, maxLength: 1000}, note: {type: string, maxLength: 1000}}
      responses:
        "200":
          description: The alerts that this acknowledged
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Acknowledged"}}}}
        default: {$ref: "#/components/responses/Error"}
  /forgotten-keys:
    post:
      operationId: forget
      summary: Close the alerts of retired keys, and stop watching those keys until they have rows again
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/Selector"
                - {type: object, required: [author], properties: {author: {type: string, maxLength: 1000}}}
      responses:
        "200":
          description: The alerts that this closed
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Acknowledged"}}}}
        default: {$ref: "#/components/responses/Error"}
  /marks:
    get:
      operationId: listMarks
      summary: The incidents of a monitor that have a mark
      parameters:
        - {name: monitor, in: query, required: true, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/Firings"}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: mark
      summary: Mark what is firing, or else what fired last, as real or as a false alarm
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/Selector"
                - type: object
                  required: [author, mark]
                  properties:
                    author: {type: string, maxLength: 1000}
                    mark: {enum: [false_alarm, real]}
                    at: {type: string, format: date-time, description: Marks what was firing then}
                    note: {type: string, maxLength: 1000}
      responses:
        "200": {$ref: "#/components/responses/Firings"}
        default: {$ref: "#/components/responses/Error"}
  /coverage:
    get:
      operationId: coverage
      summary: The tables that monitors watch or name, and what has been learned of each
      responses:
        "200":
          description: By source and name
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/TableCoverage"}}}}
        default: {$ref: "#/components/responses/Error"}
  /review:
    get:
      operationId: review
      summary: Pages by team, monitor and night, the times to acknowledge and resolve, and the marks
      parameters:
        - {name: from, in: query, description: "A time, or how long before the end", schema: {type: string, default: 7d}}
        - {name: to, in: query, description: "A time, or how long ago. Default: now", schema: {type: string}}
        - {name: team, in: query, schema: {type: string}}
        - {name: timezone, in: query, description: "The zone of the nights. Default: the configuration's", schema: {type: string}}
      responses:
        "200":
          description: Teams and monitors come with the most pages first
          content: {application/json: {schema: {$ref: "#/components/schemas/Review"}}}
        default: {$ref: "#/components/responses/Error"}
  /silences:
    get:
      operationId: listSilences
      summary: The silences in force or yet to start
      responses:
        "200":
          description: The first to end first
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Silence"}}}}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: silence
      summary: Add a silence
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/Selector"
                - type: object
                  description: Give either `for` or `until`
                  required: [author, reason]
                  properties:
                    author: {type: string, maxLength: 1000}
                    reason: {type: string, maxLength: 1000}
                    from: {type: string, format: date-time, description: "Default: now"}
                    for: {type: string, examples: [2h]}
                    until: {type: string, format: date-time}
      responses:
        "201":
          description: The new silence
          content: {application/json: {schema: {$ref: "#/components/schemas/Silence"}}}
        default: {$ref: "#/components/responses/Error"}
  /silences/{id}:
    delete:
      operationId: endSilence
      summary: End a silence now
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: The silence, ended
          content: {application/json: {schema: {$ref: "#/components/schemas/Silence"}}}
        default: {$ref: "#/components/responses/Error"}
  /deliveries:
    get:
      operationId: listDeliveries
      summary: Notifications, and what became of them
      parameters:
        - {name: status, in: query, description: Only the rejected ones, schema: {enum: [failed]}}
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: Newest first
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Delivery"}}}}
        default: {$ref: "#/components/responses/Error"}
  /deliveries/retry:
    post:
      operationId: retryAll
      summary: Queue every rejected notification again
      responses:
        "200": {$ref: "#/components/responses/Retried"}
        default: {$ref: "#/components/responses/Error"}
  /deliveries/{id}/retry:
    post:
      operationId: retry
      summary: Try one notification again now, if it was rejected or its destination is down
      parameters:
        - $ref: "#/components/parameters/delivery"
      responses:
        "200": {$ref: "#/components/responses/Retried"}
        default: {$ref: "#/components/responses/Error"}
  /deliveries/{id}/dismiss:
    post:
      operationId: dismiss
      summary: Give up on a rejected notification
      parameters:
        - $ref: "#/components/parameters/delivery"
      responses:
        "200":
          description: It was dismissed
          content: {application/json: {schema: {type: object, properties: {dismissed: {type: integer}}}}}
        default: {$ref: "#/components/responses/Error"}
  /audit:
    get:
      operationId: listAudit
      summary: Who did what, newest first
      parameters:
        - {name: q, in: query, description: Words that must all occur, schema: {type: string}}
        - {name: before, in: query, description: Only entries with a lower id, schema: {type: integer}}
        - {name: limit, in: query, schema: {type: integer, default: 100, maximum: 10000}}
      responses:
        "200":
          description: The entries
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/AuditEntry"}}}}
        default: {$ref: "#/components/responses/Error"}
  /teams:
    get:
      operationId: listTeams
      summary: The statement time of each team that the caller sees
      responses:
        "200":
          description: The teams
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Team"}}}}
        default: {$ref: "#/components/responses/Error"}
  /me:
    get:
      operationId: getCaller
      summary: Whom the token stands for
      responses:
        "200":
          description: The caller
          content: {application/json: {schema: {$ref: "#/components/schemas/Caller"}}}
        default: {$ref: "#/components/responses/Error"}
  /login:
    post:
      operationId: logIn
      summary: Exchange the code that `belfry login` was given for a token
      security: []
      requestBody:
        content: {application/json: {schema: {type: object, properties: {code: {type: string}, verifier: {type: string}}}}}
      responses:
        "200":
          description: The token of a new session
          content: {application/json: {schema: {type: object, properties: {token: {type: string}}}}}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: logOut
      summary: End the session whose token is sent
      responses:
        "204": {description: The token no longer works}
  /login-link:
    get:
      operationId: getLoginLink
      summary: A link that logs one browser in to the console within 10 minutes, with the access of this token
      parameters:
        - {name: name, in: query, description: Who the timeline names for what is done there, schema: {type: string}}
      responses:
        "200":
          description: The link is `base`, or this server's address, followed by `path`
          content: {application/json: {schema: {$ref: "#/components/schemas/LoginLink"}}}
        default: {$ref: "#/components/responses/Error"}
  /openapi.yaml:
    get:
      operationId: getDescription
      summary: This description
      responses:
        "200":
          description: OpenAPI 3.1
          content: {application/yaml: {}}
        default: {$ref: "#/components/responses/Error"}

components:
  securitySchemes:
    token: {type: http, scheme: bearer}

  parameters:
    source: {name: source, in: query, schema: {type: string}}
    key: {name: key, in: query, description: A part of the key as NAME=VALUE, schema: {type: array, items: {type: string}}}
    label: {name: label, in: query, description: A label as NAME=VALUE, schema: {type: array, items: {type: string}}}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 10000, default: 100}}
    delivery: {name: id, in: path, required: true, schema: {type: integer}}

  responses:
    Firings:
      description: The incidents, newest first
      content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Firing"}}}}
    Retried:
      description: How many were queued
      content: {application/json: {schema: {type: object, properties: {retried: {type: integer}}}}}
    Error:
      description: >-
        400 bad input; 401 no token or a wrong one; 403 the token may only read; 404 no such thing; 413 the body is too
        large; 503 the state cannot be reached
      content: {application/json: {schema: {type: object, properties: {error: {type: string}}}}}

  schemas:
    Key: {type: object, additionalProperties: {type: [string, "null"]}}
    Labels: {type: object, additionalProperties: {type: string}}
    Selector:
      type: object
      description: Every part that is given must match, and at least one must be given
      properties:
        monitor: {type: string, description: A name or a glob}
        source: {type: [string, "null"]}
        key: {$ref: "#/components/schemas/Key"}
        labels: {$ref: "#/components/schemas/Labels"}
        teams:
          type: [array, "null"]
          readOnly: true
          items: {type: string}
          description: A team's silence mutes only the monitors of these teams
    Firing:
      type: object
      description: One time that an alert fired
      properties:
        id: {type: integer}
        alert: {type: string}
        monitor: {type: string}
        source: {type: string}
        key: {$ref: "#/components/schemas/Key"}
        fired_at: {type: string, format: date-time}
        paged_at: {type: [string, "null"], format: date-time}
        acknowledged_at: {type: [string, "null"], format: date-time}
        resolved_at: {type: [string, "null"], format: date-time}
        mark: {enum: [false_alarm, real]}
        marked_by: {type: string}
        marked_at: {type: string, format: date-time}
    Review:
      type: object
      properties:
        from: {type: string, format: date-time}
        to: {type: string, format: date-time}
        total: {$ref: "#/components/schemas/ReviewFigures"}
        teams: {type: array, items: {$ref: "#/components/schemas/ReviewGroup"}}
        monitors: {type: array, items: {$ref: "#/components/schemas/ReviewGroup"}}
        nights:
          type: array
          items:
            type: object
            properties: {evening: {type: string, format: date}, pages: {type: integer}, noisiest: {type: string}}
    ReviewGroup:
      type: object
      properties: {name: {type: string}, figures: {$ref: "#/components/schemas/ReviewFigures"}}
    ReviewFigures:
      type: object
      properties:
        pages: {type: integer, description: "Triggers, counted once for each recipient"}
        night_pages: {type: integer, description: "Those from 22:00 to 07:00"}
        incidents: {type: integer}
        acknowledged: {type: integer}
        seconds_to_acknowledge: {type: [integer, "null"], description: "The median, from the first page"}
        seconds_to_resolve: {type: [integer, "null"], description: "The median, from when it fired"}
        false_alarms: {type: integer}
        real: {type: integer}
    Alert:
      type: object
      properties:
        id: {type: string, description: The same whenever this key of this monitor breaches}
        monitor: {type: string}
        source: {type: string}
        key: {$ref: "#/components/schemas/Key"}
        state: {enum: [firing, recovering, acknowledged, muted, pending]}
        severity: {enum: [info, warning, critical]}
        since: {type: string, format: date-time}
        seen_at: {type: string, format: date-time}
        value: {type: [number, "null"]}
        message: {type: string}
        muted: {type: [string, "null"], description: Why nobody is being told}
        acknowledged_by: {type: [string, "null"]}
        owner: {type: [string, "null"]}
        labels: {$ref: "#/components/schemas/Labels"}
        told: {type: array, items: {type: string}, description: Whom its page has reached}
        undelivered: {type: array, items: {type: string}, description: Whose page is still queued or was rejected}
    Acknowledged:
      type: object
      properties:
        id: {type: string}
        monitor: {type: string}
        source: {type: string}
        key: {$ref: "#/components/schemas/Key"}
    Silence:
      type: object
      properties:
        id: {type: string}
        selector: {$ref: "#/components/schemas/Selector"}
        author: {type: string}
        reason: {type: string}
        from: {type: string, format: date-time}
        until: {type: string, format: date-time}
    AuditEntry:
      type: object
      properties:
        id: {type: integer}
        at: {type: string, format: date-time}
        who: {type: string}
        via: {type: string, description: What showed who they are}
        action: {type: string}
        subject: {type: string}
        teams: {type: array, items: {type: string}}
    Team:
      type: object
      description: Times are in seconds, and days are those of the configuration's `timezone`
      properties:
        name: {type: string}
        monitors: {type: integer}
        budget: {type: [integer, "null"]}
        today: {type: number}
        yesterday: {type: number}
        costliest: {type: array, items: {type: object, properties: {name: {type: string}, seconds: {type: number}}}}
    Caller:
      type: object
      properties:
        role: {enum: [reader, member, admin]}
        via: {type: string}
        person: {type: [string, "null"], description: Set for someone who has signed in}
        teams: {type: array, items: {type: string}}
    Delivery:
      type: object
      properties:
        id: {type: integer}
        at: {type: string, format: date-time}
        monitor: {type: string}
        event: {enum: [trigger, update, reminder, acknowledge, resolve, report]}
        to: {type: string}
        summary: {type: string}
        status: {enum: [queued, delivered, failed, skipped]}
        attempts: {type: integer}
        finished_at: {type: [string, "null"], format: date-time}
        error: {type: [string, "null"], description: Why the last failed attempt failed}
    Why:
      type: object
      properties:
        monitor: {type: string}
        findings: {type: array, items: {type: string}}
        alerts: {type: array, items: {$ref: "#/components/schemas/Alert"}}
        timeline: {type: array, description: Oldest first, items: {$ref: "#/components/schemas/Moment"}}
    Moment:
      type: object
      properties:
        at: {type: string, format: date-time}
        source: {type: string}
        key: {$ref: "#/components/schemas/Key"}
        alert: {type: [string, "null"]}
        kind:
          enum: [pending, dropped, fired, rose, eased, changed, explained, muted, folded, unmuted, told, acknowledged, marked, noted, remedy, renamed, resolved, failed, recovered]
        text: {type: string}
    Status:
      type: object
      properties:
        monitors: {type: integer}
        sources: {type: array, items: {$ref: "#/components/schemas/SourceHealth"}}
        destinations: {type: array, items: {$ref: "#/components/schemas/Backlog"}}
        failing: {type: array, items: {$ref: "#/components/schemas/Failing"}}
        delayed: {type: array, description: The monitors that wait for a locked table, items: {$ref: "#/components/schemas/Failing"}}
        rule_errors: {type: array, items: {type: string}}
        late:
          type: array
          description: The monitors whose rows have lately come after their `lag`, and by how much
          items: {type: object, properties: {monitor: {type: string}, source: {type: string}, seconds: {type: integer}}}
    SourceHealth:
      type: object
      properties:
        name: {type: string}
        monitors: {type: integer}
        evaluated_at: {type: [string, "null"], format: date-time}
        error: {type: [string, "null"], description: Set while the source does not answer}
    Backlog:
      type: object
      properties:
        destination: {type: string}
        queued: {type: integer}
        oldest: {type: [string, "null"], format: date-time}
        failed: {type: integer}
        last_error: {type: [string, "null"]}
        failing_since: {type: [string, "null"], format: date-time}
    TableCoverage:
      type: object
      properties:
        source: {type: string}
        table: {type: string}
        state: {enum: [alerting, unreadable, unwatched, learning, watched]}
        monitors: {type: array, items: {type: string}}
        checks: {type: array, items: {enum: [freshness, volume, schema]}, description: Those of watch that can alert now}
        notes: {type: array, items: {type: string}, description: "What is still learning, and what cannot be watched"}
        rows: {type: [integer, "null"], description: An estimate}
        changed_at: {type: [string, "null"], format: date-time}
        rhythm: {type: [string, "null"]}
        due_at: {type: [string, "null"], format: date-time}
        changes:
          type: array
          description: The latest changes of its columns, newest first
          items: {type: object, properties: {at: {type: string, format: date-time}, text: {type: string}}}
    Failing:
      type: object
      properties:
        monitor: {type: string}
        source: {type: string}
        key: {$ref: "#/components/schemas/Key"}
        cause: {type: string}
    LoginLink:
      type: object
      properties:
        base: {type: [string, "null"], description: The configured web.url}
        path: {type: string}
        expires_at: {type: string, format: date-time}
