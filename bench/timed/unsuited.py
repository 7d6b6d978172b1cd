"""Database CPU on workloads that do not suit merging, against a query per monitor."""

import random

from rig import jobs
from rig.belfry import Belfry
from rig.database_cpu import EVERY, compare, per_cycle
from rig.jobs import Check
from rig.peers import Exporter
from rig.postgres import Postgres
from rig.session import Session

NEVER = 10**12


def mixed(choose: random.Random) -> Check:
    where = choose.choice([
        f"duration_s > {choose.randrange(300)}",
        f"tenant like 't{choose.randrange(5)}%' and rows_loaded < {choose.randrange(10000)}",
        f"tenant = 't{choose.randrange(50)}' or job = 'j{choose.randrange(20)}'",
        f"job in ('j{choose.randrange(20)}', 'j{choose.randrange(20)}') and error is not null",
        f"tenant = 't{choose.randrange(50)}' and duration_s between 10 and {choose.randrange(20, 300)}",
    ])
    measure = choose.choice(["count(*)", "max(duration_s)", "sum(rows_loaded)", "count(distinct job)", "avg(duration_s)"])
    return Check("big", where, measure, choose.choice([1, 1, 2, 3, 6, 12, 24, 72]), NEVER)


def beside_indexed(where: str) -> list[Check]:
    """One monitor that reads its whole window, and 11 of the same window whose few rows an index finds."""
    rare = [Check("ranged", f"rows_loaded between {900 * i} and {900 * i + 5}", "count(*)", 120, NEVER) for i in range(11)]
    return [Check("ranged", where, "avg(duration_s)", 120, NEVER), *rare]


def in_java(name: str, seconds: int) -> dict:
    test = f'row.text("status").equals("failed") && row.number("duration_s") > {seconds}'
    return {"name": name, "which": {"table": "million"}, "what": {"java": test}, "every": f"{EVERY}s"}


def run(session: Session) -> None:
    postgres, choose = Postgres(session), random.Random(1)
    postgres.sql(jobs.table("big", 5_000_000, days=75) + "create index on big (tenant, job, finished_at); analyze big;")
    postgres.sql(jobs.table("million", 1_000_000) + "".join(jobs.table(f"small{i}", 1_000, days=2) for i in range(200)))
    postgres.sql(jobs.table("ranged", 1_000_000, days=10) + "create index on ranged (rows_loaded); analyze ranged;")
    sparse = [("count(*)", 24), ("max(duration_s)", 24), ("avg(duration_s)", 720), ("count(*)", 1), (None, 48)]
    workloads = {
        "200 monitors of mixed predicates and windows": [mixed(choose) for _ in range(200)],
        "5 monitors on an indexed table of 5 million rows": [
            Check("big", f"tenant = 't{i}' and job = 'j{i}'", measure, hours, NEVER) for i, (measure, hours) in enumerate(sparse)
        ],
        "11 ranges that an index serves, beside a monitor of every row": beside_indexed("true"),
        "11 such ranges beside a monitor of most rows": beside_indexed("status <> 'failed'"),
        "200 tables of 1,000 rows": [Check(f"small{i}", "status = 'failed'", "count(*)", 24, NEVER) for i in range(200)],
        "10 Java predicates over a million rows, against the same tests in SQL": [
            Check("million", f"status = 'failed' and duration_s > {300 + i}", "count(*)", 10_000, 0) for i in range(10)
        ],
    }
    contenders = []
    for n, (title, checks) in enumerate(workloads.items()):
        monitors = [in_java(f"m{i}", 300 + i) if "Java" in title else one.monitor(f"m{i}", EVERY) for i, one in enumerate(checks)]
        contenders.append(Belfry(session, f"belfry{n}", {"db": postgres.source(f"belfry{n}")}, monitors).start().ready())
        contenders.append(Exporter(session, f"peer{n}", postgres, {f"m{i}": one.query() for i, one in enumerate(checks)}, EVERY))
    cpu = per_cycle(session, postgres)
    for contender in contenders:
        contender.require_healthy()
    for n, title in enumerate(workloads):
        session.report(f"Database CPU a cycle, {title}", compare(cpu[f"belfry{n}"], cpu[f"peer{n}"], "a query per monitor"))
