-- The time of a key's latest bad result, by which lists put the keys in trouble first.
alter table results add column troubled_at bigint;
drop index results_owner;
create index results_owner on results (owner, label, id, definition, troubled_at);
