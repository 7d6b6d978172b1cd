"""How long commands take, from the start of the process to its end, at three sizes. `replay` and `lineage` have the others."""

import itertools
import json
import statistics
import time

from rig import jobs
from rig.belfry import Belfry
from rig.postgres import Postgres
from rig.receiver import Receiver
from rig.session import Session, wait_for
from rig.sizes import Sizes

FAILING = {
    "name": "failing",
    "which": {"table": "job_runs", "time": "finished_at", "by": ["tenant"]},
    "what": {"sql": "status = 'failed'", "window": "2d"},
}
NOISY = {
    "name": "noisy",
    "which": {"table": "runs", "time": "finished_at"},
    "what": {"measure": "avg(duration_s)", "window": "15m", "above": 158},
    "who": ["log"],
}
REPORT = {
    "name": "failures",
    "cron": "0 8 * * *",
    "window": "7d",
    "which": {"table": "runs", "time": "finished_at", "where": "status = 'failed'"},
    "who": ["log"],
}


def report(sizes: Sizes, name: str, *arguments: str) -> None:
    """In the arguments, {n} is a number that no earlier call had."""
    numbers = itertools.count()

    def seconds(belfry: Belfry) -> float:
        n = next(numbers)
        return belfry.command(*name.split(), *(argument.format(n=n) for argument in arguments)).seconds

    sizes.report(f"`{name}`", seconds)


def until_ready(belfry: Belfry) -> float:
    began = time.monotonic()
    belfry.start().ready()
    took = time.monotonic() - began
    belfry.kill()
    return took


def move_state(belfry: Belfry, postgres: Postgres, database: str) -> float:
    postgres.sql(f"create database {database}")
    belfry.config.write_text(json.dumps(json.loads(belfry.config.read_text()) | {"state": postgres.state(database)}))
    return belfry.command("state", "move", highest_exit=0).seconds


def without_input(session: Session) -> None:
    belfry = Belfry(session, "empty", {"db": {"type": "duckdb"}}, [])
    for command in "--help", "packs", "schema rules", "completion", "init {folder}/starter{n}":
        times = [belfry.command(*command.format(folder=session.folder, n=n).split()).seconds for n in range(3)]
        session.report(f"`{command.split()[0]}`", f"{statistics.median(times):.2f} s")


def by_monitors(session: Session, postgres: Postgres, source: dict) -> None:
    postgres.sql(jobs.table("job_runs", 200_000, days=3))
    checks, receiver = list(jobs.thousand_checks().values()), Receiver(session)

    def prepare(count: int) -> Belfry:
        monitors = [checks[n % len(checks)].monitor(f"m{n}", 900) for n in range(1, count)]
        return Belfry(session, f"size{count}", {"db": source}, [FAILING, *monitors], receiver.url)

    sizes = Sizes(session, "monitors", [10, 1_000, 10_000], prepare)
    for command in "check", "check --connect", "plan", "plan --connect", "eval":
        report(sizes, command)
    report(sizes, "notify", "oncall")
    sizes.report("`run`, until it is ready", until_ready)
    for belfry in sizes.prepared:
        belfry.start().ready()
        wait_for("an alert", lambda: "failing" in (belfry.get("/api/v1/alerts") or ""))
        wait_for("an empty outbox", lambda: belfry.metrics()["belfry_outbox_queued"] == 0)
    for command in "status", "deliveries", "console", "review":
        report(sizes, command)
    report(sizes, "why", "failing")
    report(sizes, "ack", "failing", "--key", "tenant=t{n}")
    report(sizes, "mark", "failing", "--key", "tenant=t{n}", "--real")
    report(sizes, "forget", "failing", "--key", "tenant=t{n}")
    report(sizes, "silence", "m*", "--for", "1h", "--reason", "number {n}")
    report(sizes, "audit")
    report(sizes, "state backup", f"{session.folder}/backup{{n}}.db")
    for belfry in sizes.prepared:
        belfry.kill()
    databases = (f"moved{n}" for n in itertools.count())
    sizes.report("`state move`", lambda belfry: move_state(belfry, postgres, next(databases)))


def by_tables(session: Session, postgres: Postgres, source: dict) -> None:
    def prepare(tables: int) -> Belfry:
        postgres.create_tables(f"tables{tables}", tables, "select 1 as id, now() as _loaded_at")
        monitor = {"name": "all", "which": {"tables": [f"tables{tables}.*"]}, "what": {"watch": ["freshness", "volume", "schema"]}}
        return Belfry(session, f"tables{tables}", {"db": source}, [monitor])

    sizes = Sizes(session, "tables", [30, 300, 3_000], prepare)
    sizes.report("`coverage`", lambda belfry: belfry.command("coverage", f"{belfry.name}.*").seconds)


def by_rows(session: Session, postgres: Postgres, source: dict) -> None:
    def prepare(rows: int) -> Belfry:
        postgres.sql(f"create schema rows{rows};" + jobs.table(f"rows{rows}.runs", rows, days=28))
        own = source | {"url": f"{source['url']}?currentSchema=rows{rows}"}
        session.write(f"rows{rows}/rules/report.yaml", json.dumps({"reports": [REPORT]}))
        return Belfry(session, f"rows{rows}", {"db": own}, [NOISY], destinations={"log": {"type": "log"}}, operators=["log"])

    sizes = Sizes(session, "rows", [10_000, 100_000, 1_000_000], prepare)
    report(sizes, "suggest", "runs")
    report(sizes, "report", "failures")
    report(sizes, "tune", "noisy", "--from", "27d")


def run(session: Session) -> None:
    postgres = Postgres(session)
    source = postgres.source("belfry")
    without_input(session)
    for part in by_monitors, by_rows, by_tables:
        part(session, postgres, source)
