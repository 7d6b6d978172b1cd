-- Whose monitor or report a message is about. It is null for the operator's.
alter table outbox add column team text;
create index outbox_team on outbox (team, id) where team is not null;

-- Who did what, as JSON.
create table audit (
    id    ${serial},
    at    bigint not null,
    entry text not null
);
create index audit_age on audit (at);

-- Logins and login links. `id` is a digest of the secret that the browser or command line holds.
create table sessions (
    id         text primary key,
    expires_at bigint not null,
    body       text not null
);
create index sessions_expiry on sessions (expires_at);
