"""A PostgreSQL server of the run's own, from Debian's package."""

import os
import shutil
import signal
import subprocess
import time
from collections import Counter
from pathlib import Path

from rig.session import Session, free_port, wait_for

SETTINGS = {
    "listen_addresses": "127.0.0.1",
    "unix_socket_directories": "",
    "shared_buffers": "2GB",
    "work_mem": "64MB",
    "max_wal_size": "8GB",
    "random_page_cost": "1.1",
    "jit": "off",
    "max_parallel_workers_per_gather": "0",
    "autovacuum": "off",
    # These three only make it quicker to fill tables.
    "wal_level": "minimal",
    "max_wal_senders": "0",
    "fsync": "off",
}


class Postgres:
    def __init__(self, session: Session, **settings: object) -> None:
        self.session, self.port, self.settings = session, free_port(), SETTINGS | settings
        self.programs = max(Path("/usr/lib/postgresql").glob("*/bin"))
        self.psql = [self.programs / "psql", "-qXAt", "-v", "ON_ERROR_STOP=1", "-h", "127.0.0.1", "-p", str(self.port), "-U", "postgres"]
        self.data = session.folder / "postgres"
        self.data.mkdir()
        # PostgreSQL refuses to run as root.
        self.account = {"user": "nobody", "cwd": "/"} if os.geteuid() == 0 else {}
        if self.account:
            session.folder.chmod(0o755)
            shutil.chown(self.data, "nobody")
        initdb = [self.programs / "initdb", "-D", self.data, "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C", "-N"]
        subprocess.run(initdb, check=True, stdout=subprocess.DEVNULL, **self.account)
        self.start()

    def start(self) -> None:
        settings = [f"--{name}={value}" for name, value in self.settings.items()]
        command = [self.programs / "postgres", "-D", self.data, "-p", str(self.port), *settings]
        self.process = self.session.spawn("postgres", command, **self.account)
        self.session.cleanup.callback(self.stop, signal.SIGQUIT)
        probe = [self.programs / "pg_isready", "-q", "-h", "127.0.0.1", "-p", str(self.port), "-U", "postgres"]
        wait_for("PostgreSQL", lambda: subprocess.run(probe).returncode == 0)

    def stop(self, how: signal.Signals = signal.SIGINT) -> None:
        self.process.send_signal(how)
        self.process.wait()

    def sql(self, script: str) -> str:
        return subprocess.run(self.psql, input=script, text=True, check=True, stdout=subprocess.PIPE).stdout.strip()

    def create_tables(self, schema: str, count: int, select: str) -> None:
        """SCHEMA.t0 and up, in several transactions, since each table takes a lock."""
        self.sql(f"create schema {schema};" + "".join(
            f"do $$ begin for n in {first}..{min(count, first + 500) - 1} loop "
            f"execute format('create unlogged table {schema}.t%s as {select}', n); end loop; end $$;"
            for first in range(0, count, 500)))

    def login(self, user: str) -> str:
        """Each contender has a user of its own, by which its share of the CPU is known."""
        self.sql(f"create user {user} superuser")
        return user

    def source(self, user: str) -> dict:
        return self.state() | {"type": "postgres", "user": self.login(user)}

    def state(self, database: str = "postgres") -> dict:
        return {"url": f"jdbc:postgresql://127.0.0.1:{self.port}/{database}", "user": "postgres"}

    def cpu_ms(self, seconds: float) -> Counter:
        """The CPU time that each user's server processes take in this span, as the kernel counts it."""
        deadline = time.monotonic() + seconds
        first = self._backends()
        latest = dict(first)
        while (left := deadline - time.monotonic()) > 0:
            time.sleep(min(left, 0.25))
            latest |= self._backends()
        used: Counter = Counter()
        for backend, nanoseconds in latest.items():
            used[backend[0]] += (nanoseconds - first.get(backend, 0)) / 1e6
        return used

    def cpu_so_far_ms(self, user: str) -> float:
        """The same for one user's processes that are still there, since they began."""
        return sum(nanoseconds for (name, _), nanoseconds in self._backends().items() if name == user) / 1e6

    def _backends(self) -> dict[tuple[str, str], int]:
        found = {}
        for process in Path("/proc").glob("[0-9]*"):
            try:
                if f"PPid:\t{self.process.pid}\n" in (process / "status").read_text():
                    user = (process / "cmdline").read_text().split()[1]
                    found[user, process.name] = int((process / "schedstat").read_text().split()[0])
            except (OSError, IndexError):
                continue  # It has just ended.
        return found
