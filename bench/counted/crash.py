"""Kills the daemon with kill -9 at random moments, start-up included, while its receiver is flaky."""

import random
import time
from bisect import bisect
from itertools import pairwise

from rig.csv_incidents import CsvIncidents
from rig.receiver import Receiver, flaky
from rig.session import Session

# The receiver's longest delay, and time to commit its answer on a busy machine.
IN_FLIGHT_SECONDS = 2
# A busy machine starts the daemon more slowly, and then gets fewer kills.
MOST_MINUTES = 17


def run(session: Session) -> None:
    choose = random.Random(1)
    down = False
    incidents = CsvIncidents(session, Receiver(session, lambda: (500, 0) if down else flaky(choose)), seed=2)
    began = time.monotonic()
    daemon = incidents.node("daemon").start().ready()
    start_up = time.monotonic() - began
    incidents.start()
    kills = []
    while len(kills) < (8 if session.short else 200) and time.monotonic() - began < 60 * MOST_MINUTES:
        down = choose.random() < 0.1
        if choose.random() < 0.2:
            time.sleep(choose.uniform(0, start_up))
        else:
            daemon.evaluated()
            time.sleep(choose.uniform(0, 2))
        daemon.kill()
        kills.append(time.time())
        daemon.start()
    down = False
    session.report("Kills", len(kills))

    incidents.finish()
    arrivals = [incident.arrivals for incident in incidents.ledger.incidents.values()]
    repeats = [pair for sent in arrivals for pair in pairwise(sent) if pair[0].body == pair[1].body]
    session.report("Repeated messages", f"{len(repeats)} of {sum(map(len, arrivals))}")

    def was_in_flight(first, again) -> bool:
        # What a process wrote just before it died can be read just after.
        kill = bisect(kills, first.at - 0.1)
        return kill < len(kills) and kills[kill] < again.at and kills[kill] - first.at < IN_FLIGHT_SECONDS

    session.require_none("Repeats of messages that were not in flight", [pair for pair in repeats if not was_in_flight(*pair)])
