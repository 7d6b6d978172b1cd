"""Writes to the table `job_runs` as a busy application does, with rows that are committed long after their time."""

import random
import subprocess
import threading
import time
from collections.abc import Callable

from rig import jobs
from rig.postgres import Postgres
from rig.session import Session


class Writer:
    """A tenth of the rows are stamped as their transaction begins, and commit up to a minute later."""

    def __init__(self, session: Session, postgres: Postgres, rows_a_second: int) -> None:
        self.postgres, self.rows_a_second = postgres, rows_a_second
        self.longest_transaction = 10 if session.short else 60
        self.share_that_crash = 0.0
        """Of the transactions. Each such one adds a crashed run of a job that is new."""
        self.crashed_jobs: list[str] = []
        self.on_crash: Callable[[str], None] = lambda job: None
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
        return subprocess.Popen(self.postgres.psql, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True)

    def _rows(self, count: int) -> str:
        script = f"""insert into job_runs
            select 0, 't' || floor(random() * {jobs.TENANTS}), 'j' || floor(random() * {jobs.JOBS}),
                   case when random() < 0.03 then 'failed' else 'success' end, now(), now(), 1 + floor(random() * 300), 100
            from generate_series(1, {count});\n"""
        if self.random.random() < self.share_that_crash:
            job = f"job{len(self.crashed_jobs)}"
            self.crashed_jobs.append(job)
            self.on_crash(job)
            script += f"insert into job_runs (job, status, finished_at, duration_s) values ('{job}', 'crashed', now(), 9000);\n"
        return script


def crash_monitors(window: int, every: int, **which) -> list[dict]:
    """A predicate and a measure, each of which must page once for every crash."""
    which |= {"table": "job_runs", "time": "finished_at", "where": "status = 'crashed'", "by": ["job"]}
    criteria = {"predicate": {"sql": "duration_s > 600"}, "measure": {"measure": "max(duration_s)", "above": 600}}
    return [
        {"name": name, "which": which, "what": what | {"window": f"{window}s"}, "every": f"{every}s", "group": "none"}
        for name, what in criteria.items()
    ]
