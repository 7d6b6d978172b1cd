"""Makes a steady stream of incidents in two CSV files, for daemons to find."""

import json
import random
import threading
import time
from datetime import UTC, datetime

from rig.belfry import Belfry, pagerduty
from rig.ledger import Ledger, Subject, Trouble, key_in
from rig.receiver import Receiver
from rig.session import Session, happens

QUEUES = [f"q{n}" for n in range(20)]
FIRST_DEPTH = 100
MONITORS = [
    {"name": "deep", "which": {"table": "queues", "by": ["name"]}, "what": {"measure": "max(depth)", "above": 10}},
    {"name": "failed", "which": {"table": "events", "time": "ts", "lag": "2s", "by": ["id"]}, "what": {"sql": "failed", "window": "2s"}},
]


class CsvIncidents:
    """
    A failure is logged twice a second, whether or not a daemon is up. A queue grows deep, and recovers some time after
    a daemon's API has shown its alert. A queue may be deep again before its last resolve has arrived, so each of its
    incidents has a depth of its own, by which it is known.
    """

    def __init__(self, session: Session, receiver: Receiver, seed: int) -> None:
        self.session, self.receiver, self.random = session, receiver, random.Random(seed)
        self.ledger = Ledger(session, receiver, key_of=_depth_or_key)
        self.nodes: list[Belfry] = []
        self.deep: dict[str, tuple[int, Trouble]] = {}
        self.last_shown_by: dict[str, Belfry] = {}
        self.events = ["id,ts,failed", "start,2020-01-01T00:00:00Z,false"]
        self.making_trouble = self.running = True
        self._write_events()
        self._write_queues()
        session.cleanup.callback(setattr, self, "running", False)

    def node(self, name: str, **config) -> Belfry:
        source = {"type": "duckdb", "tables": {table: str(self.session.folder / f"{table}.csv") for table in ("queues", "events")}}
        monitors = [monitor | {"every": "1s", "group": "none"} for monitor in MONITORS]
        destinations = {"oncall": pagerduty(f"{self.receiver.url}/oncall"), "ops": {"type": "log"}}
        self.nodes.append(Belfry(self.session, name, {"db": source}, monitors, destinations=destinations, **config))
        return self.nodes[-1]

    def start(self) -> None:
        happens(lambda: any(node.evaluations() >= len(MONITORS) for node in self.nodes), 60)
        for step in self._log_failure, self._move_queues:
            threading.Thread(target=self._repeat, args=[step], daemon=True).start()

    def finish(self) -> None:
        """Waits for everything to clear, and reports."""
        self.making_trouble = False
        time.sleep(1)
        self.ledger.finish()
        self.running = False

    def _repeat(self, step) -> None:
        while self.running:
            step()
            time.sleep(0.5)

    def _log_failure(self) -> None:
        if self.making_trouble:
            name, now = f"e{len(self.events)}", time.time()
            self.ledger.expect(Subject("oncall", "failed", f"id={name}"), now, now + 4)
            self.events.append(f"{name},{datetime.fromtimestamp(now, UTC).isoformat(timespec='microseconds')},true")
            self._write_events()

    def _move_queues(self) -> None:
        node = self.random.choice(self.nodes)
        answer = node.get("/api/v1/alerts?monitor=deep", timeout=1)
        if answer is None:
            return
        shown = {alert["key"]["name"]: alert["value"] for alert in json.loads(answer)}
        # A node that is cut off from the state may never have seen an alert, so only one that showed it can say it is gone.
        self.last_shown_by = {queue: by for queue, by in self.last_shown_by.items() if by is not node or queue in shown}
        for queue in self.random.sample(QUEUES, 6):
            if shown.get(queue) == self._depth(queue) != 0:
                self.deep.pop(queue)[1].ended = time.time()
                self.last_shown_by[queue] = node
            elif queue not in self.deep | self.last_shown_by and self.making_trouble:
                depth = FIRST_DEPTH + len(self.ledger.troubles)
                self.deep[queue] = depth, self.ledger.expect(Subject("oncall", "deep", str(depth)))
        self._write_queues()

    def _depth(self, queue: str) -> int:
        return self.deep[queue][0] if queue in self.deep else 0

    def _write_events(self) -> None:
        self.session.write("events.csv", "\n".join(self.events) + "\n")

    def _write_queues(self) -> None:
        self.session.write("queues.csv", "name,depth\n" + "".join(f"{queue},{self._depth(queue)}\n" for queue in QUEUES))


def _depth_or_key(summary: str) -> str:
    return summary.split(" is ")[1].split(", above")[0].replace(",", "") if summary.startswith("deep") else key_in(summary)
