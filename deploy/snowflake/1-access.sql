-- A role that reads metadata only, a user that signs in with a key, and a small warehouse. Run once in each account.
--
-- Make the key first, and paste the body of belfry.pub below:
--   openssl genrsa 2048 | openssl pkcs8 -topk8 -nocrypt -out belfry.p8
--   openssl rsa -in belfry.p8 -pubout -out belfry.pub
use role accountadmin;

create role if not exists belfry_monitor;

-- A new warehouse is of generation 2 unless told otherwise, and that costs more for each second awake.
create warehouse if not exists belfry_xs
  warehouse_size = xsmall generation = '1' auto_suspend = 60 auto_resume = true initially_suspended = true;
grant usage on warehouse belfry_xs to role belfry_monitor;

-- Without secondary roles, the session has this role's rights and PUBLIC's, and no others.
create user if not exists belfry
  type = service default_role = belfry_monitor default_secondary_roles = () default_warehouse = belfry_xs
  rsa_public_key = 'PASTE THE PUBLIC KEY HERE';
grant role belfry_monitor to user belfry;

-- Leave out what you do not monitor.

-- The history of tasks, loads, dynamic tables and warehouses.
grant database role snowflake.usage_viewer to role belfry_monitor;
-- Query history and access history. They hold the text of everyone's queries.
grant database role snowflake.governance_viewer to role belfry_monitor;
-- The names of all tables, and which views read which, for lineage and dynamic-table-lag.
grant database role snowflake.object_viewer to role belfry_monitor;
-- The default event table. If SHOW PARAMETERS LIKE 'EVENT_TABLE' IN ACCOUNT names another, grant SELECT on that one.
grant application role snowflake.events_viewer to role belfry_monitor;
-- The TASK_HISTORY function.
grant monitor execution on account to role belfry_monitor;

-- Code logs nothing and traces nothing by default, so the event packs would see no rows. Snowflake bills for collecting
-- events. This leaves a level that is already on as it is.
execute immediate $$
begin
  show parameters like 'LOG_LEVEL' in account;
  if ((select upper("value") in ('OFF', 'FATAL') from table(result_scan(last_query_id())))) then
    alter account set log_level = error;
  end if;
  show parameters like 'TRACE_LEVEL' in account;
  if ((select upper("value") = 'OFF' from table(result_scan(last_query_id())))) then
    alter account set trace_level = on_event;
  end if;
end;
$$;

-- `watch` and `coverage` list only the tables that the role may see, and read a table to confirm a breach. Repeat these
-- for each database to watch. They open its data to Belfry:
--   grant usage on database analytics to role belfry_monitor;
--   grant usage on all schemas in database analytics to role belfry_monitor;
--   grant usage on future schemas in database analytics to role belfry_monitor;
--   grant select on all tables in database analytics to role belfry_monitor;
--   grant select on future tables in database analytics to role belfry_monitor;
--   grant select on all views in database analytics to role belfry_monitor;
--   grant select on future views in database analytics to role belfry_monitor;
--   grant select on all dynamic tables in database analytics to role belfry_monitor;
--   grant select on future dynamic tables in database analytics to role belfry_monitor;

-- SHOW TASKS lists only the tasks that the role may see. Repeat these for each database that has tasks:
--   grant usage on database etl to role belfry_monitor;
--   grant usage on all schemas in database etl to role belfry_monitor;
--   grant usage on future schemas in database etl to role belfry_monitor;
--   grant monitor on all tasks in database etl to role belfry_monitor;
--   grant monitor on future tasks in database etl to role belfry_monitor;
