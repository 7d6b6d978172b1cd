"""Writes to the table `job_runs` as a busy application does, with rows that are committed long after their time."""

import random
import subprocess
import threading
import time

from rig import jobs
from rig.ledger import Ledger, Subject
from rig.postgres import Postgres
from rig.session import Session

CRASH_CRITERIA = {"predicate": {"sql": "duration_s > 600"}, "measure": {"measure": "max(duration_s)", "above": 600}}


class Writer:
    """A tenth of the rows are stamped as their transaction begins, and commit up to a minute later."""

    def __init__(self, session: Session, postgres: Postgres, rows_a_second: int) -> None:
        self.postgres, self.rows_a_second = postgres, rows_a_second
        self.longest_transaction = 10 if session.short else 60
        self.log = session.cleanup.enter_context((session.folder / "writer.log").open("a"))
        self.share_that_crash, self.crashes = 0.0, 0
        self.stopped, self.random = threading.Event(), random.Random(14)
        self.thread = threading.Thread(target=self._write)
        self.thread.start()
        session.cleanup.callback(self._abandon)

    def start_crashing(self, ledger: Ledger, window: int, share: float) -> None:
        """From now on, this share of the transactions add a crashed run of a new job. The pager `jobs` must hear of it."""
        self.ledger, self.window, self.share_that_crash = ledger, window, share

    def stop(self) -> None:
        """Returns once every transaction has committed."""
        self.stopped.set()
        self.thread.join()

    def _abandon(self) -> None:
        self.stopped.set()
        self.postgres.sql("select pg_terminate_backend(pid) from pg_stat_activity where wait_event = 'PgSleep'")
        self.stop()

    def _write(self) -> None:
        quick, slow = self._client(), []
        late = self.rows_a_second // 10
        while not self.stopped.wait(1 - time.time() % 1):
            quick.stdin.write(self._rows(self.rows_a_second - late))
            quick.stdin.flush()
            slow = [client for client in slow if client.poll() is None] + [self._client()]
            slow[-1].stdin.write(f"begin; {self._rows(late)} select pg_sleep({self.random.uniform(0, self.longest_transaction)}); commit;")
            slow[-1].stdin.close()
        quick.stdin.close()
        for client in [quick, *slow]:
            client.wait()

    def _client(self) -> subprocess.Popen:
        return subprocess.Popen(self.postgres.psql, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=self.log, text=True)

    def _rows(self, count: int) -> str:
        script = f"""insert into job_runs
            select 0, 't' || floor(random() * {jobs.TENANTS}), 'j' || floor(random() * {jobs.JOBS}),
                   case when random() < 0.03 then 'failed' else 'success' end, now(), now(), 1 + floor(random() * 300), 100
            from generate_series(1, {count});\n"""
        if self.random.random() < self.share_that_crash:
            self.crashes += 1
            job, now = f"job{self.crashes}", time.time()
            for monitor in CRASH_CRITERIA:
                self.ledger.expect(Subject("jobs", monitor, f"job={job}"), now, now + self.window)
            script += f"insert into job_runs (job, status, finished_at, duration_s) values ('{job}', 'crashed', now(), 9000);\n"
        return script


def crash_monitors(window: int, every: int, **which) -> list[dict]:
    """A predicate and a measure, each of which must page once for every crash."""
    which |= {"table": "job_runs", "time": "finished_at", "where": "status = 'crashed'", "by": ["job"]}
    return [
        {"name": name, "which": which, "what": what | {"window": f"{window}s"}, "every": f"{every}s", "group": "none", "no_data": "ok"}
        for name, what in CRASH_CRITERIA.items()
    ]
