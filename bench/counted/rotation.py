"""An access log grows and is rotated while the daemon is killed. Every line must be counted once."""

import json
import random
import time

from rig.access_log import BY_STATUS, belfry_on, line, rotate
from rig.receiver import Receiver
from rig.session import Session, resident_mb, wait_for

LINES_A_SECOND = 5_000


def run(session: Session) -> None:
    seconds, rotation, kills = (32, 8, 2) if session.short else (60 * session.minutes(10), 60, session.minutes(10))
    choose, receiver, log = random.Random(1), Receiver(session), session.write("access.log", line(0, time.time()))
    daemon = belfry_on(session, "belfry", log, BY_STATUS, receiver=receiver.url).start().ready()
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
    session.write("belfry/rules/totals.yaml", json.dumps({"monitors": totals}))
    wait_for("the totals", lambda: len(receiver.sent_to("belfry")) >= len(totals))
    summaries = " ".join(arrival.event["payload"]["summary"] for arrival in receiver.sent_to("belfry"))
    wrong = [summaries for measure, value in expected.items() if f"{measure} is {value:,}," not in summaries]
    session.require_none("Totals that show a line lost or counted twice", wrong)
    session.require_none("Warnings to the operators", [arrival.event for arrival in receiver.sent_to("ops")])
    stored = sum(file.stat().st_size for file in (session.folder / "belfry/state/files").rglob("*") if file.is_file())
    session.report("Stored rows on disk", f"{stored / written:.0f} bytes a line")
