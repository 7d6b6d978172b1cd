-- The logs of a made-up company. They reach into the future, which Belfry does not see until it comes.
create macro began() as timestamp 'START';
create macro ago(span) as began() - span::interval;
create macro day_ago(days) as date_trunc('day', began()) - to_days(days);
create macro noise(seed) as (hash(seed) % 10000) / 10000;

create table job_runs as
with runs as (
    select tenant, job, due, noise(tenant || job || due) as luck, noise(due || job || tenant) as jitter,
        tenant = 'acme' and job = 'orders_sync' and due between ago('40 minutes') and ago('-3 hours')
            or tenant = 'umbrella' and job = 'billing_export' and due between ago('25 minutes') and ago('-5 hours')
            or tenant = 'globex' and job = 'orders_sync' and due between ago('15 hours') and ago('14 hours') as failed
    from unnest(['acme', 'globex', 'initech', 'umbrella']) tenants(tenant),
        unnest(['orders_sync', 'events_ingest', 'billing_export']) jobs(job),
        range(day_ago(30), ago('-7 days'), interval 10 minute) times(due)
)
select tenant, job, due + to_seconds((jitter * 90)::int) as finished_at,
    if(failed, 'FAILED', 'SUCCEEDED') as status,
    if(failed, 'Numeric value ''n/a'' is not recognized in column AMOUNT', null) as error,
    round(60 + 4 * length(job) + 50 * jitter + if(
        tenant = 'initech' and job = 'events_ingest',
        480 * exp(-pow(date_diff('minute', due, began()) / 330, 2)), 0))::int as duration_s
from runs
where luck > if(tenant = 'initech', 0.02, 0.004)
    and not (tenant = 'globex' and job = 'billing_export' and due between ago('200 minutes') and ago('-6 hours'))
    and not (tenant = 'globex' and job = 'billing_export' and due between ago('19 hours') and ago('17 hours'))
    and not (tenant = 'initech' and due between day_ago(4) + interval 3 hour and day_ago(4) + interval 8 hour)
    and not (job = 'events_ingest' and due between day_ago(13) + interval 9 hour and day_ago(13) + interval 11 hour)
order by finished_at;

create table vendor_files as
select vendor, day::date as file_date,
    round(usual * (0.93 + 0.14 * noise(vendor || day)) * case
        when vendor = 'shipping' and day = day_ago(9) then 0.04
        when vendor = 'ad-spend' and isodow(day) > 5 then 0.68
        when vendor = 'payments' and dayofmonth(day) = 1 then 1.6
        else 1 end)::int as records
from (values ('payments', 1840000), ('shipping', 412000), ('ad-spend', 96000), ('fx-rates', 5200)) vendors(vendor, usual),
    range(day_ago(120), day_ago(-8), interval 1 day) days(day)
where not (vendor = 'payments' and day = day_ago(1) or vendor = 'fx-rates' and day = day_ago(23));

create table orders as
select region, hour as created_at,
    round(usual * (1 + 0.55 * sin((hour(hour) - peak + 6) * pi() / 12)) * (0.95 + 0.1 * noise(region || hour))
        * if(region = 'europe' and (hour between ago('3 hours') and ago('-1 hour')
            or hour between ago('78 hours') and ago('75 hours')), 0.3, 1))::int as orders
from (values ('americas', 5200, 19), ('europe', 3100, 12)) regions(region, usual, peak),
    range(day_ago(45), day_ago(-8), interval 1 hour) hours(hour);

-- Harmless spikes every few hours, and one real slowdown.
create table api_calls as
select called as called_at,
    round(case
        when called between ago('9 hours') and ago('7 hours') then 2400
        when called < ago('2 hours') and noise(called) < 0.13 then 550
        else 180 end * (1 + 0.8 * noise(called || 'size')))::int as p99_ms
from range(day_ago(31) + interval 1 minute, day_ago(-8), interval 20 minute) calls(called);

-- Shaped like Snowflake's QUERY_HISTORY.
create table query_history as
select warehouse_name, role_name, user_name, started as start_time, started + to_seconds(seconds) as end_time
from (values
        ('REPORTING', 'BI', 'STATUS_WALLBOARD', 1, 0, 24, 1.0, 1),
        ('REPORTING', 'ANALYST', 'AD_HOC', 1, 8, 18, 0.12, 25),
        ('LOADING', 'LOADER', 'ELT_SERVICE', 30, 0, 24, 1.0, 200),
        ('TRANSFORM', 'DBT', 'DBT_NIGHTLY', 2, 1, 3, 1.0, 90),
        ('TRANSFORM', 'SYNC', 'CRM_EXPORT', 20, 6, 20, 1.0, 45)
    ) users(warehouse_name, role_name, user_name, every_minutes, first_hour, last_hour, share, seconds),
    range(day_ago(8), day_ago(-7), interval 1 minute) minutes(started)
where minute(started) % every_minutes = 0
    and hour(started) >= first_hour and hour(started) < last_hour
    and noise(user_name || started) < share;

-- The payments feed has stopped, and with it each table that is built on it.
create macro loads_until(stop) as table
select loaded_at from range(day_ago(2), ago(stop), interval 10 minute) times(loaded_at);
create schema raw;
create schema staging;
create schema marts;
create table raw.payments as from loads_until('95 minutes');
create table raw.customers as from loads_until('-7 days');
create table staging.payments as from loads_until('85 minutes');
create table staging.customers as from loads_until('-7 days');
create table marts.revenue as from loads_until('75 minutes');
create table marts.refunds as from loads_until('75 minutes');
create table marts.customer_value as from loads_until('75 minutes');
