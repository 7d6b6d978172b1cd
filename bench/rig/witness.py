"""Makes trouble for daemons to find, and holds what the receiver got against what really happened."""

import json
import random
import threading
import time
from collections import defaultdict
from datetime import UTC, datetime

from rig.belfry import Belfry
from rig.receiver import Arrival, Receiver
from rig.session import Session, happens

QUEUES = [f"q{n}" for n in range(20)]
FIRST_DEPTH = 100
MONITORS = [
    {"name": "deep", "which": {"table": "queues", "by": ["name"]}, "what": {"measure": "max(depth)", "above": 10}},
    {"name": "failed", "which": {"table": "events", "time": "ts", "lag": "2s", "by": ["id"]}, "what": {"sql": "failed", "window": "2s"}},
]


class Witness:
    """
    Two kinds of incident. A failure is logged twice a second, whether or not a daemon is up. A queue grows deep, and
    recovers some time after a daemon's API has shown its alert; its depth tells each such episode from the others.
    """

    def __init__(self, session: Session, receiver: Receiver, seed: int) -> None:
        self.session, self.receiver, self.random = session, receiver, random.Random(seed)
        self.nodes: list[Belfry] = []
        self.deep: dict[str, int] = {}
        self.last_shown_by: dict[str, Belfry] = {}
        self.began: dict[str, float] = {}
        self.ended: dict[str, float] = {}
        self.events = ["id,ts,failed", "start,2020-01-01T00:00:00Z,false"]
        self.making_trouble = self.watching = True
        self._write_events()
        self._write_queues()
        session.cleanup.callback(setattr, self, "watching", False)

    def node(self, name: str, **config) -> Belfry:
        source = {"type": "duckdb", "tables": {table: str(self.session.folder / f"{table}.csv") for table in ("queues", "events")}}
        monitors = [monitor | {"every": "1s", "group": "none"} for monitor in MONITORS]
        pagers = {
            who: {"type": "pagerduty", "routing_key": "k" * 32, "url": f"{self.receiver.url}/{who}", "rate_limit": "none"}
            for who in ("oncall", "ops")
        }
        self.nodes.append(Belfry(self.session, name, {"db": source}, monitors, destinations=pagers, **config))
        return self.nodes[-1]

    def start(self) -> None:
        happens(lambda: any(node.metrics().get("belfry_evaluations_total", 0) >= len(MONITORS) for node in self.nodes), 60)
        for step in self._log_failure, self._move_queues:
            threading.Thread(target=self._repeat, args=[step], daemon=True).start()

    def judge(self) -> dict[str, list[Arrival]]:
        """Waits for everything to clear, reports, and gives what arrived for each incident."""
        self.making_trouble = False
        happens(lambda: not self.deep and not self._unresolved(self._arrivals()), 180)
        self.watching = False
        arrivals = self._arrivals()
        actions = {incident: [one.event["event_action"] for one in sent] for incident, sent in arrivals.items()}
        self.session.report("Incidents", len(self.began))
        self.session.require_none("Lost triggers", [one for one in self.began if "trigger" not in actions.get(one, [])])
        self.session.require_none("Lost resolves", self._unresolved(arrivals))
        self.session.require_none("False resolves", [
            incident for incident, sent in arrivals.items()
            if any(one.event["event_action"] == "resolve" and one.at < self.ended.get(incident, float("inf")) for one in sent)
        ])
        self.session.require_none("Incidents out of order", [one for one, seen in actions.items() if seen != sorted(seen, reverse=True)])
        self.session.require_none("Incidents opened twice", [
            incident for incident, sent in arrivals.items() if len({one.event["dedup_key"] for one in sent}) > 1
        ])
        return arrivals

    def _arrivals(self) -> dict[str, list[Arrival]]:
        sent = [(one, one.event) for one in self.receiver.sent_to("oncall")[:]]
        names = {event["dedup_key"]: _incident(event["payload"]["summary"]) for _, event in sent if "payload" in event}
        arrivals = defaultdict(list)
        for one, event in sent:
            arrivals[names.get(event["dedup_key"], event["dedup_key"])].append(one)
        return arrivals

    def _unresolved(self, arrivals: dict[str, list[Arrival]]) -> list[str]:
        return [one for one in list(self.began) if not any(b'"resolve"' in sent.body for sent in arrivals.get(one, []))]

    def _repeat(self, step) -> None:
        while self.watching:
            step()
            time.sleep(0.5)

    def _log_failure(self) -> None:
        if self.making_trouble:
            name, now = f"e{len(self.events)}", time.time()
            self.events.append(f"{name},{datetime.fromtimestamp(now, UTC).isoformat(timespec='microseconds')},true")
            self._write_events()
            self.began[name], self.ended[name] = now, now + 4

    def _move_queues(self) -> None:
        node = self.random.choice(self.nodes)
        answer = node.get("/api/v1/alerts?monitor=deep", timeout=1)
        if answer is None:
            return
        shown = {alert["key"]["name"]: alert["value"] for alert in json.loads(answer)}
        # A node that is cut off from the state may never have seen an alert, so only one that showed it can say it is gone.
        self.last_shown_by = {queue: by for queue, by in self.last_shown_by.items() if by is not node or queue in shown}
        for queue in self.random.sample(QUEUES, 6):
            if queue in self.deep and shown.get(queue) == self.deep[queue]:
                self.ended[f"depth {self.deep.pop(queue)}"] = time.time()
                self.last_shown_by[queue] = node
            elif queue not in self.deep | self.last_shown_by and self.making_trouble:
                self.deep[queue] = FIRST_DEPTH + len(self.began)
                self.began[f"depth {self.deep[queue]}"] = time.time()
        self._write_queues()

    def _write_events(self) -> None:
        self.session.write("events.csv", "\n".join(self.events) + "\n")

    def _write_queues(self) -> None:
        self.session.write("queues.csv", "name,depth\n" + "".join(f"{queue},{self.deep.get(queue, 0)}\n" for queue in QUEUES))


def _incident(summary: str) -> str:
    if summary.startswith("deep"):
        return "depth " + summary.split(" is ")[1].split(", above")[0].replace(",", "")
    return summary.split("id=")[1].split("]")[0]
