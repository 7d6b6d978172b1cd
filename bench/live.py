"""The `warehouse` workload on a table that is being written, and late failures through kills."""

import random
import resource
import subprocess
import threading
import time
from collections import Counter

from rig import jobs
from rig.belfry import Belfry
from rig.peers import Exporter
from rig.postgres import Postgres
from rig.receiver import Receiver
from rig.session import Session, kill, wait_for
from warehouse import EVERY, compare, per_cycle

LONGEST_TRANSACTION = 60
CYCLES_AN_HOUR = 3600 // EVERY


class Writer:
    """Adds 200 rows a second. A tenth of them are stamped as their transaction begins, and commit up to a minute later."""

    def __init__(self, session: Session, postgres: Postgres) -> None:
        self.psql = [postgres.programs / "psql", "-qX", "-h", "127.0.0.1", "-p", str(postgres.port), "-U", "postgres"]
        self.longest = 10 if session.short else LONGEST_TRANSACTION
        self.failing, self.failures = False, []
        self.stopped, self.random = threading.Event(), random.Random(14)
        self.thread = threading.Thread(target=self._write)
        self.thread.start()
        session.cleanup.callback(self.stop)

    def stop(self) -> None:
        """Returns once every transaction has committed."""
        self.stopped.set()
        self.thread.join()

    def _write(self) -> None:
        quick, slow = self._client(), []
        while not self.stopped.wait(1 - time.time() % 1):
            quick.stdin.write(self._rows(180) + self._failure())
            quick.stdin.flush()
            slow = [client for client in slow if client.poll() is None] + [self._client()]
            slow[-1].stdin.write(f"begin; {self._rows(20)} {self._failure()} select pg_sleep({self.random.uniform(0, self.longest)}); commit;")
            slow[-1].stdin.close()
        quick.stdin.close()
        for client in [quick, *slow]:
            client.wait()

    def _client(self) -> subprocess.Popen:
        return subprocess.Popen(self.psql, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True)

    def _rows(self, count: int) -> str:
        return f"""insert into job_runs
            select 0, 't' || floor(random() * {jobs.TENANTS}), 'j' || floor(random() * {jobs.JOBS}),
                   case when random() < 0.03 then 'failed' else 'success' end, now(), now(), 1 + floor(random() * 300), 100
            from generate_series(1, {count});\n"""

    def _failure(self) -> str:
        if not self.failing:
            return ""
        self.failures.append(f"job{len(self.failures)}.")
        return f"insert into job_runs (job, status, finished_at, duration_s) values ('{self.failures[-1]}', 'crashed', now(), 9000);\n"


def run(session: Session) -> None:
    postgres, receiver = Postgres(session), Receiver(session)
    postgres.sql(jobs.table("job_runs", 2_000_000))
    writer = Writer(session, postgres)
    cost(session, postgres, receiver)
    late_failures(session, postgres, receiver, writer)
    tenants(session, postgres)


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
    first = Belfry(session, "first", {"db": postgres.source("first")}, monitors, receiver.url).start()
    wait_for("first evaluation", lambda: first.metrics().get("belfry_evaluations_total"))
    look = postgres.cpu_so_far_ms("first")
    first.kill()
    session.report("Database CPU of a first evaluation, with its look for late rows", f"{look:,.0f} ms")
    session.report(
        "Database CPU a cycle on the moving table, with a share of the hourly look",
        compare(cpu["live"] + 3 * look / CYCLES_AN_HOUR, cpu["peer"], "a query per monitor"),
    )


def late_failures(session: Session, postgres: Postgres, receiver: Receiver, writer: Writer) -> None:
    which = {"table": "job_runs", "time": "finished_at", "where": "status = 'crashed'", "by": ["job"]}
    criteria = {"predicate": {"sql": "duration_s > 600"}, "measure": {"measure": "max(duration_s)", "above": 600}}
    monitors = [
        {"name": name, "which": which, "what": what | {"window": "4s"}, "every": "2s", "group": "none"} for name, what in criteria.items()
    ]
    belfry = Belfry(session, "late", {"db": postgres.source("late")}, monitors, receiver.url).start().ready()
    wait_for("first evaluation", lambda: belfry.metrics().get("belfry_evaluations_total"))
    writer.failing, kills = True, 3 if session.short else 20
    for _ in range(kills):
        time.sleep(writer.random.uniform(1, 5))
        belfry.kill()
        belfry.start()
    writer.stop()
    time.sleep(12)
    belfry.require_healthy()
    belfry.kill()

    # A kill may repeat a notification under its dedup key, which is no second page.
    events = [arrival.event for arrival in receiver.sent_to("late")]
    pages = {(event["dedup_key"], event["payload"]["timestamp"]): event["payload"]["summary"] for event in events if event["event_action"] == "trigger"}
    incidents = Counter({(name, job): len({key for (key, _), summary in pages.items() if name in summary and job in summary})
                         for name in criteria for job in writer.failures})
    session.report(f"Failures, each watched by a predicate and a measure, through {kills} kills", f"{len(writer.failures):,}")
    session.require_none("Never paged", [str(pair) for pair, count in incidents.items() if count == 0])
    session.require_none("Paged more than once", [str(pair) for pair, count in incidents.items() if count > 1])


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
        before, children = postgres.sql(counters).split("|"), resource.getrusage(resource.RUSAGE_CHILDREN)
        belfry.timed("eval")
        own = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(children[:2])
        time.sleep(1)
        rows, active = (float(now) - float(then) for now, then in zip(postgres.sql(counters).split("|"), before))
        session.report(f"A baseline of 300 tenants with `{name}`", f"{rows:,.0f} rows, {active:,.0f} ms in the database, {own:.2f} s of Belfry's CPU")
