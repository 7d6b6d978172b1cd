"""`freshness: learned` on 10,000 keys in a 512 MB heap, beside a fixed `freshness` on the same PostgreSQL table."""

import time

from rig.belfry import Belfry
from rig.postgres import Postgres
from rig.session import Session, resident_mb

CYCLE_SECONDS = 5


def table(keys: int) -> str:
    """60 days in which a fifth of the keys load every hour, and the rest every night."""
    return f"""
        select setseed(0.5);
        create table loads as
        select 'k' || k as name, now() - (hours_ago + random() / 10) * interval '1 hour' as loaded_at
        from generate_series(60 * 24, 0, -1) hours_ago, generate_series(1, {keys}) k
        where k % 5 = 0 or hours_ago % 24 = k % 24;
        create index on loads (loaded_at);
        vacuum analyze loads;
    """


def run(session: Session) -> None:
    keys, cycles = (1_000, 2) if session.short else (10_000, 6)
    postgres = Postgres(session)
    postgres.sql(table(keys))
    daemons = {}
    for name, limit in {"learned": "learned", "fixed": "28h"}.items():
        monitor = {
            "name": "late",
            "which": {"table": "loads", "time": "loaded_at", "by": ["name"]},
            "what": {"freshness": limit},
            "every": f"{CYCLE_SECONDS}s",
        }
        began = time.monotonic()
        belfry = Belfry(session, name, {"db": postgres.source(name)}, [monitor]).start("-Xmx512m").evaluated()
        session.report(f"From the start to the first verdicts on {keys:,} keys, {name}", f"{time.monotonic() - began:.1f} s")
        daemons[name] = belfry

    cpu = postgres.cpu_ms(cycles * CYCLE_SECONDS)
    for name, belfry in daemons.items():
        belfry.require_healthy()
        session.report(f"Database CPU a cycle after that, {name}", f"{cpu[name] / cycles:.1f} ms")
        session.report(f"Resident memory, {name}", f"{resident_mb(belfry.process):.0f} MB")
