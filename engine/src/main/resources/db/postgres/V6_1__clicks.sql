-- Button presses that have arrived from Slack and are yet to be acted on.
create table clicks (
    id    text primary key,
    click text not null
);
