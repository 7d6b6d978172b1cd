"""The `warehouse` workload on a table that is being written, and a baseline for each of many tenants."""

import time

from rig import jobs
from rig.belfry import Belfry
from rig.database_cpu import EVERY, compare, per_cycle
from rig.peers import Exporter
from rig.postgres import Postgres
from rig.receiver import Receiver
from rig.session import Session, kill
from rig.writer import Writer

CYCLES_AN_HOUR = 3600 // EVERY


def run(session: Session) -> None:
    postgres, receiver = Postgres(session), Receiver(session)
    postgres.sql(jobs.table("job_runs", 2_000_000))
    tenants(session, postgres)
    Writer(session, postgres, rows_a_second=200)
    cost(session, postgres, receiver)


def cost(session: Session, postgres: Postgres, receiver: Receiver) -> None:
    checks = jobs.thousand_checks()
    monitors = [check.monitor(name, EVERY) for name, check in checks.items()]
    belfry = Belfry(session, "live", {"db": postgres.source("live")}, monitors, receiver.url).start().ready()
    exporter = Exporter(session, "peer", postgres, {name: check.query() for name, check in checks.items()}, EVERY)
    cpu = per_cycle(session, postgres)
    for contender in belfry, exporter:
        contender.require_healthy()
    belfry.kill()
    kill(exporter.process)

    # A first evaluation looks an hour back. The look of each hour reads up to three, so it is counted three times.
    first = Belfry(session, "first", {"db": postgres.source("first")}, monitors, receiver.url).start().evaluated()
    look = postgres.cpu_so_far_ms("first")
    first.kill()
    session.report("Database CPU of a first evaluation, with its look for late rows", f"{look:,.0f} ms")
    session.report(
        "Database CPU a cycle on the moving table, with a share of the hourly look",
        compare(cpu["live"] + 3 * look / CYCLES_AN_HOUR, cpu["peer"], "a query per monitor"),
    )


def tenants(session: Session, postgres: Postgres) -> None:
    """A baseline for each of 300 tenants, written with `by` and with `for_each`."""
    postgres.sql("""
        create table loads as select 't' || tenant as tenant, now() - hours * interval '1 hour' as ts, 100 as n
        from generate_series(1, 300) tenant, generate_series(1, 24 * 120) hours;
        create index on loads (ts);
        vacuum analyze loads""")
    what = {"measure": "sum(n)", "per": "1d", "baseline": "90d"}
    forms = {
        "by": {"which": {"table": "loads", "time": "ts", "by": ["tenant"]}},
        "for_each": {
            "for_each": {"query": "select 't' || n as tenant from generate_series(1, 300) n"},
            "which": {"table": "loads", "time": "ts", "where": "tenant = ${tenant}"},
        },
    }
    counters = """select seq_tup_read + idx_tup_fetch, (select active_time from pg_stat_database where datname = 'postgres')
                  from pg_stat_user_tables where relname = 'loads'"""
    for name, form in forms.items():
        belfry = Belfry(session, name, {"db": postgres.source(f"with_{name}")}, [{"name": "volume", "what": what} | form])
        before = postgres.sql(counters).split("|")
        own = belfry.command("eval").cpu_seconds
        time.sleep(1)
        rows, active = (float(now) - float(then) for now, then in zip(postgres.sql(counters).split("|"), before))
        session.report(f"A baseline of 300 tenants with `{name}`", f"{rows:,.0f} rows, {active:,.0f} ms in the database, {own:.2f} s of Belfry's CPU")
