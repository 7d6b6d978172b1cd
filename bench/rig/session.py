"""What one run works with: a folder, the processes that it starts, and its results."""

import resource
import socket
import subprocess
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Session:
    folder: Path
    cleanup: ExitStack
    short: bool
    chosen_minutes: int | None
    failures: list[str] = field(default_factory=list)

    def minutes(self, usual: int) -> int:
        """How long a run of open length lasts."""
        return 1 if self.short else self.chosen_minutes or usual

    def write(self, name: str, text: str) -> Path:
        """In one step, so that a reader never sees half of it."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".{path.name}")
        draft.write_text(text)
        return draft.replace(path)

    def spawn(self, name: str, command: list, **options) -> subprocess.Popen:
        with (self.folder / f"{name}.log").open("a") as log:
            process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, **options)
        self.cleanup.callback(kill, process)
        return process

    def report(self, measure: str, result: object) -> None:
        print(f"| {measure} | {result} |", flush=True)

    def report_fifths(self, samples: list[dict[str, float]]) -> None:
        """Shows whether each figure levels off."""
        fifths = [samples[len(samples) * n // 5 : len(samples) * (n + 1) // 5] for n in range(5)]
        for name in samples[0]:
            peaks = (max(sample[name] for sample in fifth) for fifth in fifths)
            self.report(f"{name}, the peak of each fifth of the run", ", ".join(f"{peak:.0f}" for peak in peaks))

    def require_none(self, measure: str, found: list) -> None:
        """A promise, and not a figure: the run fails if it is broken."""
        self.report(measure, len(found))
        if found:
            self.failures.append(f"{measure}: {found[:5]}")

    def require(self, measure: str, holds: bool) -> None:
        self.report(measure, "yes" if holds else "NO")
        if not holds:
            self.failures.append(measure)


def children_cpu_seconds() -> float:
    """Of the processes that have ended."""
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def kill(process: subprocess.Popen) -> None:
    process.kill()
    process.wait()


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def happens(condition: Callable[[], object], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True


def wait_for(what: str, condition: Callable[[], object], seconds: float = 120) -> None:
    if not happens(condition, seconds):
        raise TimeoutError(f"no {what} within {seconds} s")


def resident_mb(process: subprocess.Popen) -> float:
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.split("VmRSS:")[1].split()[0]) / 1024
