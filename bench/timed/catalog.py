"""What `watch` costs PostgreSQL, and whether it keeps up with 10,000 tables that have 90 days of history."""

import json
import time

from rig.belfry import Belfry, java
from rig.database_cpu import EVERY, compare, per_cycle
from rig.peers import Exporter, Query
from rig.postgres import Postgres
from rig.receiver import Receiver
from rig.session import Session, kill, resident_mb


def watch(schema: str, seconds: int) -> list[dict]:
    return [{"name": "all", "which": {"tables": [f"{schema}.*"]}, "what": {"watch": ["freshness", "volume", "schema"]}, "every": f"{seconds}s"}]


def run(session: Session) -> None:
    postgres, receiver = Postgres(session), Receiver(session)
    database_time(session, postgres, receiver)
    many_tables(session, postgres, receiver)
    session.require_none("Pages about healthy tables", receiver.sent_to("small") + receiver.sent_to("large") + receiver.sent_to("ops"))


def database_time(session: Session, postgres: Postgres, receiver: Receiver) -> None:
    tables, rows = 1_000, 2_000 if session.short else 20_000
    postgres.sql(f"""create table seed as select n as id, now() - n * interval '1 s' as ts, n % 7 as a, n % 11 as b, 'x' as c
                     from generate_series(1, {rows}) n""")
    postgres.create_tables("raw", tables, "table seed")
    postgres.sql("set default_statistics_target = 1; vacuum analyze")
    queries = {}
    for n in range(tables):
        queries[f"t{n}"] = Query(f"select count(*)::float8 as n, extract(epoch from max(ts))::float8 as newest from raw.t{n}", ["n", "newest"], [])
        queries[f"c{n}"] = Query(
            f"select column_name::text, data_type::text, 1::float8 as one from information_schema.columns where table_schema = 'raw' and table_name = 't{n}'",
            ["one"], ["column_name", "data_type"])
    belfry = Belfry(session, "small", {"db": postgres.source("belfry")}, watch("raw", EVERY), receiver.url).start().ready()
    exporter = Exporter(session, "peer", postgres, queries, EVERY)
    cpu = per_cycle(session, postgres, cycles=3)
    belfry.require_healthy()
    exporter.require_healthy()
    session.report(
        f"Database CPU a cycle for the freshness, volume and schema of {tables:,} tables of {rows:,} rows",
        compare(cpu["belfry"], cpu["peer"], "two statements a table"))
    belfry.kill()
    kill(exporter.process)


def many_tables(session: Session, postgres: Postgres, receiver: Receiver) -> None:
    tables, every, runs = (1_000, 10, 2) if session.short else (10_000, 15, 4)
    postgres.create_tables("dw", tables, "select " + ", ".join(f"{column} as c{column}" for column in range(30)))
    postgres.sql("vacuum analyze pg_class, pg_attribute")
    belfry = Belfry(session, "large", {"db": postgres.source("large")}, watch("dw", every), receiver.url)
    state = belfry.config.parent / "state"
    java("TableHistories.java", state, tables)
    belfry.start("-Xmx512m").evaluated()
    delays, peak = [], 0.0
    for _ in range(runs):
        done = belfry.evaluations()
        postgres.sql("".join(f"insert into dw.t{n} (c0) values (1);" for n in range(0, tables, 5)))
        while (metrics := belfry.metrics())["belfry_evaluations_total"] == done:
            time.sleep(1)
        delays.append(metrics["belfry_evaluation_delay_seconds"])
        peak = max(peak, resident_mb(belfry.process))
    belfry.require_healthy()
    learned = sum(table["rhythm"] is not None for table in json.loads(belfry.get("/api/v1/coverage", timeout=30)))
    session.report(f"{tables:,} tables and {30 * tables:,} columns every {every} s in a 512 MB heap, a fifth of them written: missed runs", f"{metrics['belfry_missed_runs_total']:.0f}")
    session.report("From the instant until all is recorded", f"at most {max(delays):.1f} s, while {learned:,} rhythms were learned")
    session.report("Resident memory", f"{peak:.0f} MB")
    session.report("State with 90 days of history", f"{sum(file.stat().st_size for file in state.iterdir() if file.is_file()) / 1e6:.0f} MB")
