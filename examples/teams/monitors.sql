-- A rule table for PostgreSQL. Each column is a key of a monitor, and NULL leaves that key out.
-- A column of text takes YAML or JSON. On Snowflake, write varchar or variant.
create schema if not exists ops;

create table ops.monitors (
    name        text primary key,
    which       text not null,
    what        text not null,
    who         text,
    every       text,
    labels      jsonb,
    description text,
    enabled     boolean not null default true
);

insert into ops.monitors (name, which, what, who, labels, description) values (
    'ads-negative-cost',
    '{table: clicks, time: clicked_at, by: [campaign]}',
    '{sql: cost < 0, window: 1h}',
    '[ads-chat]',
    '{"area": "billing"}',
    'A click was booked with a negative cost.'
);
