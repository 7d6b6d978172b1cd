"""Trino's CPU for the 1,000 monitors of `warehouse`, over 2 million rows in Iceberg, against a query for each."""

import math
from concurrent.futures import ThreadPoolExecutor

from rig import jobs
from rig.belfry import Belfry
from rig.database_cpu import compare
from rig.session import Session
from rig.trino import Trino

SCHEMA, ROWS, DAYS = "bench", 2_000_000, 30
AT = "2024-03-01 12:00:00"
NOW = f"timestamp '{AT} UTC'"
TABLE = f"""
    create table job_runs with (partitioning = array['day(finished_at)']) as
    select 't' || cast(random({jobs.TENANTS}) as varchar) as tenant, 'j' || cast(random({jobs.JOBS}) as varchar) as job,
           if(random() < 0.03, 'failed', 'success') as status, 1 + random(300) as duration_s,
           if(random() > 0.01, random(10000)) as rows_loaded,
           cast(date_add('millisecond', -id * {DAYS * 86_400_000 // ROWS}, {NOW}) as timestamp(6) with time zone) as finished_at
    from table(sequence(1, {ROWS})) runs(id)
"""


def query(check: jobs.Check) -> str:
    """Even freshness is bounded in time, so that every query prunes partitions."""
    measure = check.measure or f"to_unixtime({NOW}) - to_unixtime(max(finished_at))"
    recent = f"finished_at >= {NOW} - interval '{check.hours}' hour and finished_at < {NOW}"
    return f"select cast({measure} as double) from job_runs where ({check.where}) and {recent}"


def measure(session: Session, trino: Trino) -> None:
    trino.sql(SCHEMA, f"create schema {SCHEMA}")
    trino.sql(SCHEMA, TABLE)
    checks = jobs.thousand_checks()
    belfry = Belfry(session, "belfry", {"db": trino.source(SCHEMA)}, [check.monitor(name, 60) for name, check in checks.items()])

    def evaluate() -> dict[str, float]:
        return {result["monitor"]: result.get("value") for result in belfry.command("eval", "--json", "--at", f"{AT}Z").json()}

    def ask(names: list[str]) -> dict[str, float]:
        with ThreadPoolExecutor(4) as threads:
            return dict(zip(names, threads.map(lambda name: trino.sql(SCHEMA, query(checks[name]))[0][0], names)))

    def cpu_ms(work) -> tuple[float, dict[str, float]]:
        before = trino.cpu_ms()
        values = work()
        return trino.cpu_ms() - before, values

    # Both sides run once before they are measured.
    names = list(checks)
    ask(names[-50:])
    evaluate()
    asked = names[:50] if session.short else names
    peer, expected = cpu_ms(lambda: ask(asked))
    own, values = cpu_ms(evaluate)
    scaled = "" if asked == names else f", from {len(asked)} of them"
    session.report("Trino's CPU for one `eval`, type look-ups included", compare(own, peer * len(names) / len(asked), f"a query per monitor{scaled}"))
    session.require_none("Values that differ", [
        (name, values[name], value) for name, value in expected.items() if not math.isclose(values[name], value, rel_tol=1e-6, abs_tol=1e-3)
    ])


def run(session: Session) -> None:
    measure(session, Trino(session))
