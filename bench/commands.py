"""How long commands take, from the start of the process to its end, at three sizes. `replay` has the others."""

import itertools
import json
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
        return belfry.timed(*name.split(), *(argument.format(n=n) for argument in arguments))[0]

    sizes.report(f"`{name}`", seconds)


def until_ready(belfry: Belfry) -> float:
    began = time.monotonic()
    belfry.start().ready()
    took = time.monotonic() - began
    belfry.kill()
    return took


def by_monitors(session: Session, postgres: Postgres, source: dict) -> None:
    postgres.sql(jobs.table("job_runs", 200_000, days=3))
    checks, receiver = list(jobs.thousand_checks().values()), Receiver(session)

    def prepare(count: int) -> Belfry:
        monitors = [checks[n % len(checks)].monitor(f"m{n}", 900) for n in range(1, count)]
        return Belfry(session, f"size{count}", {"db": source}, [FAILING, *monitors], receiver.url)

    sizes = Sizes(session, "monitors", [10, 1_000, 10_000], prepare)
    report(sizes, "init", f"{session.folder}/starter{{n}}")
    for command in "--help", "packs", "schema rules", "completion", "check", "check --connect", "plan", "eval":
        report(sizes, command)
    report(sizes, "notify", "oncall")
    sizes.report("`run`, until it is ready", until_ready)
    for belfry in sizes.prepared:
        belfry.start().ready()
        wait_for("an alert", lambda: "failing" in (belfry.get("/api/v1/alerts") or ""))
    time.sleep(10)
    for command in "status", "deliveries", "console":
        report(sizes, command)
    report(sizes, "why", "failing")
    report(sizes, "ack", "failing", "--key", "tenant=t{n}")
    report(sizes, "silence", "m*", "--for", "1h", "--reason", "number {n}")
    report(sizes, "state backup", f"{session.folder}/backup{{n}}.db")
    for belfry in sizes.prepared:
        belfry.kill()


def by_rows(session: Session, postgres: Postgres, source: dict) -> None:
    def prepare(rows: int) -> Belfry:
        postgres.sql(f"create schema rows{rows};" + jobs.table(f"rows{rows}.runs", rows, days=28))
        own = source | {"url": f"{source['url']}?currentSchema=rows{rows}"}
        session.write(f"rows{rows}/rules/report.yaml", json.dumps({"reports": [REPORT]}))
        return Belfry(session, f"rows{rows}", {"db": own}, [], destinations={"log": {"type": "log"}}, operators=["log"])

    sizes = Sizes(session, "rows", [10_000, 100_000, 1_000_000], prepare)
    report(sizes, "suggest", "runs")
    report(sizes, "report", "failures")


def run(session: Session) -> None:
    postgres = Postgres(session)
    source = postgres.source("belfry")
    for part in by_monitors, by_rows:
        part(session, postgres, source)
