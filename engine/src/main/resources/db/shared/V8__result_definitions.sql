-- A digest of the parts of the rule that give a result its meaning. Null where it is not known.
alter table results add column definition text;
drop index results_owner;
create index results_owner on results (owner, label, id, definition);
