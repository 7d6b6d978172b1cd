-- One log for every pipeline, inside Snowflake or outside it. Run once in each account, after 1-access.sql.
use role accountadmin;

create database if not exists belfry;
create schema if not exists belfry.logs;

create event table if not exists belfry.logs.events change_tracking = true;
-- Only the events of this database go there. On Standard Edition, which has one event table, use ALTER ACCOUNT;
-- the event packs then follow it here.
alter database belfry set event_table = belfry.logs.events;

-- An event takes no table lock and is no part of the caller's transaction, so a rollback or a crash keeps it.
create or replace procedure belfry.logs.log_step(
  tenant varchar, pipeline varchar, run_id varchar, step varchar, status varchar,
  rows_written number default null, message varchar default null)
returns varchar
language sql
execute as owner
as
$$
declare
  entry varchar;
begin
  entry := to_json(object_construct(
    'belfry_log', 1, 'tenant', tenant, 'pipeline', pipeline, 'run_id', run_id, 'step', step,
    'status', upper(status), 'rows_written', rows_written, 'message', message));
  system$log_info(entry);
  return entry;
end;
$$;
alter procedure belfry.logs.log_step(varchar, varchar, varchar, varchar, varchar, number, varchar) set log_level = info;

-- Outside tools write the same record as JSON Lines, and load it in batches:
--   copy into belfry.logs.batch_log from @your_stage file_format = (type = json) match_by_column_name = case_insensitive;
create table if not exists belfry.logs.batch_log (
  logged_at timestamp_tz not null,
  tenant varchar,
  pipeline varchar not null,
  run_id varchar not null,
  step varchar not null,
  status varchar not null,
  rows_written number,
  message varchar
) change_tracking = true;

-- A refresh that finds new rows wakes the warehouse. Snowflake only aims at the target lag, so give the monitors of this
-- table twice that as their lag, and watch the table itself.
create dynamic table if not exists belfry.logs.pipeline_log
  target_lag = '15 minutes' warehouse = belfry_xs
as
select
  timestamp as logged_at,
  entry['tenant']::varchar as tenant,
  entry['pipeline']::varchar as pipeline,
  entry['run_id']::varchar as run_id,
  entry['step']::varchar as step,
  entry['status']::varchar as status,
  entry['rows_written']::number as rows_written,
  entry['message']::varchar as message
from (select timestamp, try_parse_json(value::varchar) as entry from belfry.logs.events where record_type = 'LOG')
where entry['belfry_log'] is not null
union all
-- An event's timestamp is UTC without a zone, so these are made the same.
select convert_timezone('UTC', logged_at)::timestamp_ntz, tenant, pipeline, run_id, step, upper(status), rows_written, message
from belfry.logs.batch_log;

-- One row onboards a tenant, with its own limit and team.
create table if not exists belfry.logs.tenants (
  tenant varchar not null,
  max_age varchar not null,
  team varchar not null,
  enabled boolean not null default true
);

grant usage on database belfry to role belfry_monitor;
grant usage on schema belfry.logs to role belfry_monitor;
grant select on table belfry.logs.events to role belfry_monitor;
grant select, monitor on dynamic table belfry.logs.pipeline_log to role belfry_monitor;
grant select on table belfry.logs.tenants to role belfry_monitor;

-- Grant this role to the roles that own pipelines.
create role if not exists belfry_logger;
grant usage on database belfry to role belfry_logger;
grant usage on schema belfry.logs to role belfry_logger;
grant usage on procedure belfry.logs.log_step(varchar, varchar, varchar, varchar, varchar, number, varchar) to role belfry_logger;
grant insert on table belfry.logs.batch_log to role belfry_logger;
