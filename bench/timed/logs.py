"""An access log, beside Debian's mtail: read once, and followed as it grows."""

import os
import re
import subprocess
import time
from collections import Counter
from pathlib import Path

from rig.access_log import BY_STATUS, STATUSES, belfry_on, line
from rig.session import Session, children_cpu_seconds

MTAIL_PROGRAM = r"""counter requests by status
/^(?P<client>\S+) \S+ (?P<user>\S+) \[(?P<time>[^\]]+)\] "(?P<method>\S+) (?P<path>\S+) [^"]*" (?P<status>\d{3}) (?P<bytes>\d+)/ {
  strptime($time, "02/Jan/2006:15:04:05 -0700")
  requests[$status]++
}
"""


def old_log(session: Session, name: str, lines: int) -> Path:
    """Twenty lines a second, up to two hours ago."""
    path, start = session.folder / f"{name}-access.log", time.time() - 7200 - lines / 20
    with path.open("w") as log:
        log.writelines(line(number, start + number / 20) for number in range(lines))
    return path


def cpu_of(process: subprocess.Popen) -> float:
    fields = Path(f"/proc/{process.pid}/stat").read_text().rsplit(")", 1)[1].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def read_once(session: Session) -> None:
    lines = 100_000 if session.short else 1_000_000
    log = old_log(session, "once", lines)
    monitor = {"name": "m", "which": {"table": "access", "by": ["status"]}, "what": {"measure": "count(*)", "below": 1}}
    belfry = belfry_on(session, "once", log, monitor)
    program = session.write("requests.mtail", MTAIL_PROGRAM)

    evaluation = belfry.command("eval", "--json")
    ours = {row["key"]["status"]: row["value"] for row in evaluation.json()}
    before = children_cpu_seconds()
    # Its default is to listen everywhere.
    command = ["mtail", "-address", "127.0.0.1", "-port", "0", "-logtostderr", "-one_shot", "-one_shot_format", "prometheus"]
    printed = subprocess.run([*command, "-progs", program, "-logs", log], check=True, capture_output=True, text=True).stdout
    belfry_cpu, mtail_cpu = evaluation.cpu_seconds, children_cpu_seconds() - before
    theirs = {status: float(count) for status, count in re.findall(r'status="(\d+)"} (\S+)', printed)}

    session.report(
        f"CPU to count {lines:,} lines by status, from start to exit",
        f"{belfry_cpu:.2f} s; mtail {mtail_cpu:.2f} s; ratio {mtail_cpu / belfry_cpu:.1f}",
    )
    written = Counter(str(STATUSES[number % 8]) for number in range(lines))
    session.require_none("Counts that differ from what was written", [counts for counts in (ours, theirs) if counts != written])


def follow(session: Session) -> None:
    """The two daemons run side by side, so that they meet the same machine."""
    sizes, seconds = ([50_000, 300_000], 8) if session.short else ([50_000, 2_000_000], 40)
    logs = [old_log(session, f"after-{size}", size) for size in sizes]
    daemons = [belfry_on(session, f"after-{size}", log, BY_STATUS).start() for size, log in zip(sizes, logs)]
    for daemon in daemons:
        daemon.evaluated()

    def write_for(duration: int) -> None:
        for _ in range(duration * 10):
            text = "".join(line(number, time.time()) for number in range(100))
            for log in logs:
                with log.open("a") as file:
                    file.write(text)
            time.sleep(0.1)

    write_for(seconds // 2)
    before = [cpu_of(daemon.process) for daemon in daemons]
    write_for(seconds)
    small, large = ((cpu_of(daemon.process) - cpu) / seconds * 1000 for daemon, cpu in zip(daemons, before))
    session.report(
        f"The daemon's whole CPU for each new line, at 1,000 a second, after {sizes[0]:,} / {sizes[1]:,} old lines",
        f"{small:.0f} / {large:.0f} µs; ratio {large / small:.2f}",
    )
    for daemon in daemons:
        daemon.require_healthy()
        daemon.kill()


def run(session: Session) -> None:
    read_once(session)
    follow(session)
