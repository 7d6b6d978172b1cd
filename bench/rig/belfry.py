"""The real product, through its launcher."""

import json
import os
import re
import subprocess
import time
import urllib.request
from pathlib import Path
from typing import NamedTuple

from rig.session import Session, children_cpu_seconds, free_port, kill, resident_mb, wait_for

ROOT = Path(__file__).resolve().parents[2]
LAUNCHER = os.environ.get("BELFRY", ROOT / "belfry")
TOKEN = "only-for-this-benchmark"
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def build() -> None:
    subprocess.run([LAUNCHER, "--version"], check=True, stdout=subprocess.DEVNULL)


def fetch(url: str, body: object = None, timeout: float = 5) -> str | None:
    """None while nothing answers."""
    headers = {"Authorization": f"Bearer {TOKEN}", "Content-Type": "application/json"}
    request = urllib.request.Request(url, None if body is None else json.dumps(body).encode(), headers)
    try:
        with DIRECT.open(request, timeout=timeout) as answer:
            return answer.read().decode()
    except OSError:
        return None


def pagerduty(url: str) -> dict:
    return {"type": "pagerduty", "routing_key": "k" * 32, "url": url, "rate_limit": "none"}


class Command(NamedTuple):
    """Its times are from the start of the process to its end."""

    seconds: float
    cpu_seconds: float
    printed: str

    def json(self):
        return json.loads(self.printed)


class Belfry:
    """A folder with a configuration and rules. Pages go to RECEIVER/NAME, and word to the operators to RECEIVER/ops."""

    def __init__(self, session: Session, name: str, sources: dict, monitors: list, receiver="http://127.0.0.1:9", **more):
        self.session, self.name = session, name
        self.address = f"127.0.0.1:{free_port()}"
        config = {
            "web": {"listen": self.address, "token": TOKEN},
            "operators": ["ops"],
            "sources": sources,
            "destinations": {"oncall": pagerduty(f"{receiver}/{name}"), "ops": pagerduty(f"{receiver}/ops")},
        }
        self.config = session.write(f"{name}/belfry.yaml", json.dumps(config | more))
        for first in range(0, len(monitors), 100):
            lines = "".join(f"  - {json.dumps({'who': ['oncall']} | one)}\n" for one in monitors[first : first + 100])
            session.write(f"{name}/rules/{first}.yaml", f"monitors:\n{lines}")

    def start(self, java_options: str = "") -> "Belfry":
        environment = os.environ | ({"BELFRY_JAVA_OPTS": java_options} if java_options else {})
        self.process = self.session.spawn(self.name, [LAUNCHER, "run", "-c", self.config], env=environment)
        return self

    def ready(self) -> "Belfry":
        wait_for(f"readiness of {self.name}", lambda: self.process.poll() is not None or self.get("/readyz"))
        if self.process.poll() is not None:
            raise RuntimeError((self.session.folder / f"{self.name}.log").read_text()[-2000:])
        return self

    def evaluated(self, times: int = 1) -> "Belfry":
        """Waits until it has made this many evaluations."""
        self.ready()
        wait_for(f"{times} evaluations by {self.name}", lambda: self.evaluations() >= times, 300)
        return self

    def evaluations(self) -> float:
        return self.metrics().get("belfry_evaluations_total", 0)

    def kill(self) -> None:
        kill(self.process)

    def get(self, path: str, timeout: float = 5) -> str | None:
        return fetch(f"http://{self.address}{path}", timeout=timeout)

    def metrics(self) -> dict[str, float]:
        """Each summed over its labels."""
        totals: dict[str, float] = {}
        for name, value in re.findall(r"^(\w+)(?:\{.*\})? (\S+)$", self.get("/metrics", timeout=30) or "", re.MULTILINE):
            totals[name] = totals.get(name, 0) + float(value)
        return totals

    def resources(self) -> dict[str, float]:
        metrics = self.metrics()
        return {"Resident MB": resident_mb(self.process), "Threads": metrics["jvm_threads_live"], "Open files": metrics["process_files_open_files"]}

    def require_healthy(self) -> None:
        """A daemon whose monitors fail would look cheap."""
        metrics = self.metrics()
        if metrics["belfry_evaluation_failures_total"] or metrics["belfry_rule_errors"] or not metrics["belfry_evaluations_total"]:
            raise RuntimeError(self.get("/api/v1/status")[:2000])

    def command(self, *arguments: str, java_options: str = "", highest_exit: int = 1) -> Command:
        began, cpu_before = time.monotonic(), children_cpu_seconds()
        done = subprocess.run(
            [LAUNCHER, *arguments, "-c", self.config],
            capture_output=True, text=True, env=os.environ | {"BELFRY_JAVA_OPTS": java_options},
        )
        if done.returncode > highest_exit:
            raise RuntimeError((done.stderr or done.stdout)[-2000:])
        return Command(time.monotonic() - began, children_cpu_seconds() - cpu_before, done.stdout)


def java(source: str, *arguments: object) -> str:
    """Runs a Java file of this folder with Belfry's classes and libraries, and gives what it printed."""
    command = ["java", "-Xmx512m", "-cp", f"{ROOT}/engine/target/lib/*", Path(__file__).with_name(source), *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def package(pattern: str) -> Path:
    """The archive or the Debian package: from the folder BELFRY_PACKAGES, or else built now."""
    if "BELFRY_PACKAGES" not in os.environ:
        subprocess.run(["mvn", "-B", "-q", "-Dquick", "-Dmaven.test.skip", "package"], cwd=ROOT, check=True)
    return next(Path(os.environ.get("BELFRY_PACKAGES", ROOT / "deploy/target")).glob(pattern))


def run_tests(session: Session, names: str, **environment: str) -> None:
    """Runs some of the engine's tests, on a server that the environment names."""
    done = subprocess.run(
        ["mvn", "-B", "-Dquick", "-pl", "engine", "-am", "test", f"-Dtest={names}", "-Dsurefire.failIfNoSpecifiedTests=false"],
        cwd=ROOT, env=os.environ | environment, capture_output=True, text=True,
    )
    session.report("Tests", (re.findall(r"Tests run: .*", done.stdout) or ["none ran"])[-1])
    session.require_none("Failures of those tests", re.findall(r"\[ERROR\] +(.+)", done.stdout) if done.returncode else [])
