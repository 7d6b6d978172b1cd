"""An access log, beside Debian's mtail: read once, followed as it grows, and rotated while the daemon is killed."""

import json
import os
import random
import re
import resource
import subprocess
import time
from collections import Counter
from pathlib import Path

from rig.access_log import STATUSES, line, rotate
from rig.belfry import Belfry
from rig.receiver import Receiver
from rig.session import Session, resident_mb, wait_for

MTAIL_PROGRAM = r"""counter requests by status
/^(?P<client>\S+) \S+ (?P<user>\S+) \[(?P<time>[^\]]+)\] "(?P<method>\S+) (?P<path>\S+) [^"]*" (?P<status>\d{3}) (?P<bytes>\d+)/ {
  strptime($time, "02/Jan/2006:15:04:05 -0700")
  requests[$status]++
}
"""
BY_STATUS = {
    "name": "by-status",
    "which": {"table": "access", "time": "time", "by": ["status"], "forget_after": "1m"},
    "what": {"measure": "count(*)", "window": "1m", "above": 10**9},
    "every": "1s",
}
LINES_A_SECOND = 5_000


def old_log(session: Session, name: str, lines: int) -> Path:
    """Twenty lines a second, up to two hours ago."""
    path, start = session.folder / f"{name}-access.log", time.time() - 7200 - lines / 20
    with path.open("w") as log:
        log.writelines(line(number, start + number / 20) for number in range(lines))
    return path


def belfry_on(session: Session, name: str, log: Path, monitor: dict, **more) -> Belfry:
    source = {"type": "duckdb", "tables": {"access": {"path": str(log), "format": "combined"}}}
    return Belfry(session, name, {"logs": source}, [monitor], **more)


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cpu_of(process: subprocess.Popen) -> float:
    fields = Path(f"/proc/{process.pid}/stat").read_text().rsplit(")", 1)[1].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def read_once(session: Session) -> None:
    lines = 100_000 if session.short else 1_000_000
    log = old_log(session, "once", lines)
    monitor = {"name": "m", "which": {"table": "access", "by": ["status"]}, "what": {"measure": "count(*)", "below": 1}}
    belfry = belfry_on(session, "once", log, monitor)
    program = session.write("requests.mtail", MTAIL_PROGRAM)

    began = children_cpu()
    ours = {row["key"]["status"]: row["value"] for row in json.loads(belfry.timed("eval", "--json")[1])}
    between = children_cpu()
    # Its default is to listen everywhere.
    command = ["mtail", "-address", "127.0.0.1", "-port", "0", "-logtostderr", "-one_shot", "-one_shot_format", "prometheus"]
    printed = subprocess.run([*command, "-progs", program, "-logs", log], check=True, capture_output=True, text=True).stdout
    belfry_cpu, mtail_cpu = between - began, children_cpu() - between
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
        wait_for("an evaluation", lambda: daemon.ready().metrics().get("belfry_evaluations_total"))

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


def endure(session: Session) -> None:
    seconds, rotation, kills = (32, 8, 2) if session.short else (60 * session.minutes, 60, 10)
    choose, receiver, log = random.Random(1), Receiver(session), session.write("endured-access.log", line(0, time.time()))
    daemon = belfry_on(session, "endured", log, BY_STATUS, receiver=receiver.url).start().ready()
    kill_times = [seconds * (turn + choose.uniform(0.75, 1)) / (kills + 0.5) for turn in range(kills)]
    began, written, rotations, resident = time.monotonic(), 1, 0, []
    while (elapsed := time.monotonic() - began) < seconds:
        text = "".join(line(number, time.time()) for number in range(written, int(elapsed * LINES_A_SECOND)))
        written = max(written, int(elapsed * LINES_A_SECOND))
        # A buffered writer stops in the middle of a line.
        cut = choose.randint(0, len(text))
        for part in (text[:cut], text[cut:]):
            with log.open("a") as file:
                file.write(part)
            time.sleep(0.05)
        if elapsed > (rotations + 1) * rotation:
            rotations += 1
            rotate(log, by_renaming=rotations % 2 == 1)
        if kill_times and elapsed > kill_times[0]:
            kill_times.pop(0)
            resident.append(resident_mb(daemon.process))
            daemon.kill()
            daemon.start()
    session.report("Lines, rotations and kills", f"{written:,}; {rotations}; {len(resident)}")
    session.report("Resident memory before each kill", ", ".join(f"{size:.0f}" for size in resident) + " MB")

    expected = {"count(*)": written, "count(distinct bytes)": written, "max(bytes)": written - 1}
    totals = [
        {"name": f"total-{place}", "which": {"table": "access"}, "what": {"measure": measure, "above": 0}, "who": "oncall"}
        for place, measure in enumerate(expected)
    ]
    daemon.ready()
    session.write("endured/rules/totals.yaml", json.dumps({"monitors": totals}))
    wait_for("the totals", lambda: len(receiver.sent_to("endured")) >= len(totals))
    summaries = " ".join(arrival.event["payload"]["summary"] for arrival in receiver.sent_to("endured"))
    wrong = [summaries for measure, value in expected.items() if f"{measure} is {value:,}," not in summaries]
    session.require_none("Totals that show a line lost or counted twice", wrong)
    session.require_none("Warnings to the operators", [arrival.event for arrival in receiver.sent_to("ops")])
    stored = sum(file.stat().st_size for file in (session.folder / "endured/state/files").rglob("*") if file.is_file())
    session.report("Stored rows on disk", f"{stored / written:.0f} bytes a line")


def run(session: Session) -> None:
    read_once(session)
    follow(session)
    endure(session)
