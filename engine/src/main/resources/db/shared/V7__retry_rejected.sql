-- A rejected row is tried again by itself, so it can be the head of its lane, which is the row with a `route`.
update outbox
set route = coalesce(
    (select r.route from receipts r where r.incident = outbox.incident and r.recipient = outbox.recipient), destination)
where status = 'FAILED' and finished_at is null and not exists (
    select 1 from outbox o
    where o.incident = outbox.incident and o.recipient = outbox.recipient
      and (o.status = 'READY' or (o.status = 'FAILED' and o.id < outbox.id)));
