-- Each time that an alert fired, summed up from the timeline. Its id is that of the timeline's entry.
create table firings (
    id              bigint primary key,
    alert           text not null,
    monitor         text not null,
    source          text not null,
    alert_key       text not null,
    fired_at        bigint not null,
    paged_at        bigint,
    acknowledged_at bigint,
    resolved_at     bigint,
    mark            text,
    marked_by       text,
    marked_at       bigint
);
create index firings_alert on firings (alert, id);
create index firings_monitor on firings (monitor, id);

-- One row for each trigger that was queued, however many alerts it was about. `firing` is the first of them.
create table pages (
    incident text not null,
    at       bigint not null,
    firing   bigint not null,
    primary key (incident, at)
);

-- One row: the last entry of the timeline that the two tables above take in.
create table firings_progress (
    entry bigint not null
);
insert into firings_progress values (0);
