"""
Three nodes on one PostgreSQL run every part at once, through kills and with a flaky receiver: a table with late commits
and locks, `watch`, lineage, teams with a rule table, a rotated log, and acknowledgements that come back from PagerDuty.
"""

import itertools
import json
import random
import statistics
import sys
import threading
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

from rig import access_log, jobs
from rig.belfry import Belfry, pagerduty
from rig.ledger import PATIENCE_SECONDS, Ledger, Subject, Trouble
from rig.postgres import Postgres
from rig.receiver import Receiver, flaky
from rig.services import PagerDutyApi
from rig.session import Session, wait_for
from rig.writer import Writer, crash_monitors

EVERY, WINDOW, ESCALATE_AFTER = 5, 20, 40
TEAMS = ["ads", "billing"]
LEAVES = [f"leaf{n}" for n in range(8)]
CHAIN = ["origin", "mid", *LEAVES]


def monitors() -> list[dict]:
    runs = {"table": "job_runs", "time": "finished_at"}
    on_database = [
        *(one | {"who": ["jobs"]} for one in crash_monitors(WINDOW, EVERY, forget_after="2m")),
        {"name": "never-stale", "which": runs, "what": {"freshness": "3m"}},
        {"name": "never-few", "which": runs, "what": {"measure": "count(*)", "window": "5m", "below": 100}},
        {"name": "warehouse", "which": {"tables": ["raw.*", "public.job_runs"]}, "what": {"watch": ["freshness", "volume", "schema"]}},
        *({"name": name, "which": {"table": name, "time": "ts"}, "what": {"freshness": "1d"}} for name in CHAIN),
        {
            "name": "deep", "which": {"table": "queues", "by": ["name"]}, "what": {"measure": "max(depth)", "above": 10},
            "escalate": {"after": f"{ESCALATE_AFTER}s", "who": ["backup"]},
        },
    ]
    on_log = {
        "name": "crashed-request",
        "which": {"source": "logs", "table": "access", "time": "time", "where": "status = 599", "by": ["bytes"], "forget_after": "2m"},
        "what": {"sql": "status = 599", "window": f"{WINDOW}s"},
    }
    return [one | {"which": {"source": "db"} | one["which"], "every": f"{EVERY}s"} for one in [*on_database, on_log]]


def rule_row(team: str, name: str, limit: int) -> str:
    what = json.dumps({"measure": "max(spent)", "above": limit})
    return f"insert into monitors values ('{team}', '{name}', '{{table: spending}}', '{what}', '{EVERY}s');"


class Scenario:
    """Each method that `steps` lists has a thread that repeats it. It tells the ledger which pages must come of it."""

    def __init__(self, session: Session, minutes: int) -> None:
        self.session, self.random, self.over = session, random.Random(24), threading.Event()
        self.postgres = Postgres(session, fsync="on", autovacuum="on", shared_buffers="256MB", max_connections=300)
        self.receiver = Receiver(session, lambda: flaky(self.random))
        self.ledger = Ledger(session, self.receiver)
        self.pagerduty = PagerDutyApi(session, lambda: self.ledger.open_keys("oncall"))
        self.log = session.write("access.log", access_log.line(0, time.time()))
        self.numbers, self.kills = itertools.count(1), 0
        # A table that has been emptied before is taken to be reloading, so each one is used once.
        self.unused_tables = [f"raw.t{n}" for n in range(20 + 8 * minutes)]
        self.postgres.sql(self.tables())
        self.nodes = self.cluster()

    def tables(self) -> str:
        return "".join([
            "create database state; create schema raw; create table seed as select n as id, n as spare from generate_series(1, 500) n;",
            jobs.table("job_runs", 100_000, days=1),
            *(f"create table {name} as table seed;" for name in self.unused_tables),
            *(f"create table {name} as select now() as ts;" for name in CHAIN),
            "create table queues as select name, 0 as depth from unnest(array['answered', 'ignored']) name;",
            "create table spending as select 100 as spent;",
            "create table monitors (team text, name text, which text, what text, every text);",
            *(rule_row(team, f"{team}-quiet", 1000) for team in TEAMS),
            "analyze",
        ])

    def cluster(self) -> list[Belfry]:
        edges = f"select 'origin', 'mid' union all select 'mid', unnest(array{LEAVES})"
        sources = {
            "db": self.postgres.source("belfry") | {"lineage": {"query": edges}},
            "logs": {"type": "duckdb", "tables": {"access": {"path": str(self.log), "format": "combined"}}},
        }
        destinations = {who: pagerduty(f"{self.receiver.url}/{who}") for who in ["oncall", "jobs", "backup", "ops", *TEAMS]}
        destinations["oncall"] |= {"api_token": "rest-token", "api_url": self.pagerduty.url, "poll": "5s"}
        rows = "select name, which, what, every from monitors where team = '{}'"
        config = {
            "destinations": destinations,
            "state": self.postgres.state("state"),
            "retention": "10m",
            "teams": {team: {"sources": ["db"], "destinations": [team], "who": [team], "min_every": f"{EVERY}s"} for team in TEAMS},
            "rule_tables": {team: {"source": "db", "team": team, "query": rows.format(team)} for team in TEAMS},
        }
        return [Belfry(self.session, f"node{n}", sources, monitors(), **config) for n in range(3)]

    def steps(self) -> list:
        return [
            self.lock_table, self.empty_table, self.drop_column, self.stall_root, self.add_rule,
            self.answer_page, self.ignore_page, self.write_log, self.kill_node,
        ]

    def repeat(self, step) -> None:
        while not self.over.is_set():
            step()

    def pause(self, shortest: float, longest: float) -> None:
        self.over.wait(self.random.uniform(shortest, longest))

    def make(self, subject: Subject, script: str) -> Trouble:
        self.pause(1, 20)
        trouble = self.ledger.expect(subject)
        self.postgres.sql(script)
        self.ledger.wait_for("trigger", trouble)
        return trouble

    def mend(self, script: str, *troubles: Trouble) -> None:
        for trouble in troubles:
            trouble.ended = time.time()
        self.postgres.sql(script)
        self.ledger.wait_for("resolve", *troubles)

    def acknowledge(self, trouble: Trouble) -> None:
        for incident in trouble.incidents:
            self.pagerduty.acknowledge(incident.dedup_key)

    def lock_table(self) -> None:
        """The lock first waits for the writer's long transactions, and readers queue behind it all that time."""
        self.postgres.sql(f"begin; lock table job_runs; select pg_sleep({self.random.uniform(1, 15)}); commit")
        self.pause(60, 180)

    def empty_table(self) -> None:
        table = self.unused_tables.pop()
        trouble = self.make(Subject("oncall", "warehouse", f"table={table}, check=volume"), f"{self.random.choice(['truncate', 'delete from'])} {table}")
        self.pause(10, 30)
        self.mend(f"insert into {table} table seed", trouble)

    def drop_column(self) -> None:
        """Only an acknowledgement ends it."""
        table = self.unused_tables.pop()
        trouble = self.make(Subject("oncall", "warehouse", f"table={table}, check=schema"), f"alter table {table} drop spare")
        self.pause(10, 30)
        trouble.ended = time.time()
        self.acknowledge(trouble)
        self.ledger.wait_for("resolve", trouble)

    def stall_root(self) -> None:
        """Half of the leaves stall later than the root. A page about any table but the root is false."""

        def loaded(tables: list[str], ago: str) -> str:
            return "begin;" + "".join(f"update {name} set ts = now() - interval '{ago}';" for name in tables) + "commit"

        trouble = self.make(Subject("oncall", "origin"), loaded(CHAIN[:6], "2 days"))
        self.pause(0, 10)
        self.postgres.sql(loaded(CHAIN[6:], "2 days"))
        self.pause(10, 30)
        self.mend(loaded(CHAIN, "0 days"), trouble)

    def add_rule(self) -> None:
        team = self.random.choice(TEAMS)
        name = f"{team}-{next(self.numbers)}"
        trouble = self.make(Subject(team, name), rule_row(team, name, 10))
        self.pause(5, 20)
        self.mend(f"delete from monitors where name = '{name}'", trouble)

    def answer_page(self) -> None:
        """An escalation would be a false page."""
        trouble = self.make(Subject("oncall", "deep", "name=answered"), "update queues set depth = 50 where name = 'answered'")
        self.acknowledge(trouble)
        time.sleep(ESCALATE_AFTER + 10)
        self.mend("update queues set depth = 0 where name = 'answered'", trouble)

    def ignore_page(self) -> None:
        trouble = self.make(Subject("oncall", "deep", "name=ignored"), "update queues set depth = 50 where name = 'ignored'")
        escalation = self.ledger.expect(Subject("backup", "deep", "name=ignored"))
        self.ledger.wait_for("trigger", escalation)
        self.mend("update queues set depth = 0 where name = 'ignored'", trouble, escalation)

    def write_log(self) -> None:
        """Fifty lines a second for a minute, a few of which must page, and then a rotation."""
        for _ in range(60):
            text, now = "".join(access_log.line(next(self.numbers), time.time()) for _ in range(50)), time.time()
            if self.random.random() < 0.1:
                number = next(self.numbers)
                self.ledger.expect(Subject("oncall", "crashed-request", f"bytes={number}"), now, int(now) + WINDOW)
                text += access_log.line(number, now, status=599)
            with self.log.open("a") as file:
                file.write(text)
            if self.over.wait(1):
                return
        access_log.rotate(self.log, by_renaming=self.random.random() < 0.5)

    def kill_node(self) -> None:
        """Just after a scheduled instant, when there is work under way. The first node is spared, to show its growth."""
        self.pause(20, 80)
        node = self.random.choice(self.nodes[1:])
        time.sleep(-time.time() % EVERY + self.random.uniform(0, 0.3))
        node.kill()
        self.kills += 1
        self.pause(0, 20)
        node.start().ready()

    def sample(self) -> dict[str, float]:
        return self.nodes[0].resources() | {"State MB": float(self.postgres.sql("select pg_database_size('state') / 1e6"))}


def print_progress(scenario: Scenario, minutes: float, sample: dict[str, float]) -> None:
    scenario.ledger.save()
    faults = {name: found[-3:] for name, found in scenario.ledger.faults(PATIENCE_SECONDS).items() if found}
    figures = ", ".join(f"{name} {value:.0f}" for name, value in sample.items())
    counts = f"{len(scenario.ledger.incidents)} incidents, {scenario.kills} kills"
    print(f"together, minute {minutes:.0f}: {counts}, {figures}, faults: {faults or 'none'}", file=sys.stderr, flush=True)


def report_waits(session: Session, troubles: list[Trouble]) -> None:
    waits = defaultdict(list)
    for trouble in troubles:
        if trouble.got("trigger"):
            pager, monitor, _ = trouble.subject
            waits["a team's rule" if pager in TEAMS else f"`{monitor}` to {pager}"].append(trouble.seconds_to_page())
    for name, seen in sorted(waits.items()):
        session.report(f"From the trouble to its page: {name}", f"{len(seen)} times, median {statistics.median(seen):.1f} s, longest {max(seen):.1f} s")


def run(session: Session) -> None:
    minutes = session.minutes(12)
    scenario = Scenario(session, minutes)
    writer = Writer(session, scenario.postgres, rows_a_second=50)
    for node in [node.start() for node in scenario.nodes]:
        node.ready()
    wait_for("the teams' rules", lambda: scenario.nodes[0].metrics()["belfry_monitors"] == len(monitors()) + len(TEAMS))
    time.sleep(3 * EVERY)
    writer.start_crashing(scenario.ledger, WINDOW, share=0.15)

    samples, began = [], time.time()
    with ThreadPoolExecutor(len(scenario.steps())) as threads:
        try:
            running = [threads.submit(scenario.repeat, step) for step in scenario.steps()]
            while time.time() - began < 60 * minutes and not any(one.done() for one in running):
                time.sleep(10)
                samples.append(scenario.sample())
                if len(samples) % 6 == 0:
                    print_progress(scenario, (time.time() - began) / 60, samples[-1])
        finally:
            scenario.over.set()
            writer.stop()
    for one in running:
        one.result()

    session.report("Minutes and kills", f"{minutes}, {scenario.kills}")
    scenario.ledger.finish()
    report_waits(session, scenario.ledger.troubles)
    session.report_fifths(samples)
