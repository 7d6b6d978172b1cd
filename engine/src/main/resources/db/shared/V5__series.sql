-- Observed numbers that learned monitors judge by: one row for each key of a series and each week, counted from 1970.
-- `id` is a digest of `key_json`, which may be too long for an index. `body` is the week's points, compressed.
create table series (
    name       text not null,
    week       bigint not null,
    id         text not null,
    key_json   text not null,
    expires_at bigint not null,
    body       bytea not null,
    primary key (name, week, id)
);
create index series_expiry on series (expires_at);
