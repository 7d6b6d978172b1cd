"""Holds what the receiver got against what really happened."""

import json
import re
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple

from rig.receiver import Arrival, Receiver
from rig.session import Session

# A page that has not come after this long is lost, and so is a resolve. A row may be locked away for over a minute.
PATIENCE_SECONDS = 180


class Subject(NamedTuple):
    """Who is paged about what. `key` is as a summary gives it, such as `job=load`."""

    pager: str
    monitor: str
    key: str = ""


@dataclass
class Incident:
    """All that one pager got under one dedup key."""

    subject: Subject
    dedup_key: str
    arrivals: list[Arrival] = field(default_factory=list)

    def times(self, action: str) -> list[float]:
        return [one.at for one in self.arrivals if one.event["event_action"] == action]


@dataclass
class Trouble:
    """Something that deserves exactly one incident, which must not be resolved before `ended`."""

    subject: Subject
    began: float
    ended: float = inf
    incidents: list[Incident] = field(default_factory=list, repr=False)

    def got(self, action: str) -> bool:
        return any(incident.times(action) for incident in self.incidents)

    def seconds_to_page(self) -> float:
        return self.incidents[0].arrivals[0].at - self.began


def key_in(summary: str) -> str:
    found = re.match(r"\S+ \[(.*?)\]", summary)
    return found[1] if found else ""


class Ledger:
    def __init__(self, session: Session, receiver: Receiver, key_of: Callable[[str], str] = key_in) -> None:
        self.session, self.receiver, self.key_of, self.lock = session, receiver, key_of, threading.Lock()
        self.troubles: list[Trouble] = []
        self.incidents: dict[tuple[str, str], Incident] = {}
        self.unexpected: list[Incident] = []
        self.latest: dict[Subject, Trouble] = {}
        self.read: dict[str, int] = defaultdict(int)

    def expect(self, subject: Subject, began: float | None = None, ended: float = inf) -> Trouble:
        """Call it before the trouble is made, and after the subject's last incident was resolved."""
        trouble = self.latest[subject] = Trouble(subject, began or time.time(), ended)
        self.troubles.append(trouble)
        return trouble

    def wait_for(self, action: str, *troubles: Trouble) -> None:
        deadline = time.time() + PATIENCE_SECONDS
        while not all(trouble.got(action) for trouble in troubles) and time.time() < deadline:
            time.sleep(0.25)
            self.catch_up()

    def open_keys(self, pager: str) -> list[str]:
        self.catch_up()
        return [key for (to, key), incident in list(self.incidents.items()) if to == pager and not incident.times("resolve")]

    def catch_up(self) -> None:
        with self.lock:
            for pager, arrivals in list(self.receiver.accepted.items()):
                for arrival in arrivals[self.read[pager] :]:
                    self.read[pager] += 1
                    self._incident(pager, arrival.event).arrivals.append(arrival)

    def faults(self, patience: float = 0) -> dict[str, list]:
        """While the run goes on, `patience` leaves out what may still be on its way."""
        self.catch_up()
        due, troubles, incidents = time.time() - patience, self.troubles[:], list(self.incidents.values())
        return {
            "Lost pages": [one for one in troubles if one.began < due and not one.got("trigger")],
            "Lost resolves": [one for one in troubles if one.ended < due and one.got("trigger") and not one.got("resolve")],
            "False pages": [(one.subject, one.arrivals[0].at) for one in self.unexpected],
            "False resolves": [one for one in troubles if any(at < one.ended for incident in one.incidents for at in incident.times("resolve"))],
            "Doubled pages": [one for one in troubles if len(one.incidents) > 1],
            "Triggers after their resolve": [
                one.subject for one in incidents if max(one.times("trigger"), default=0) > min(one.times("resolve"), default=inf)
            ],
        }

    def finish(self) -> None:
        """Waits for the last resolves, and reports."""
        self.wait_for("resolve", *self.troubles)
        self.save()
        self.session.report("Incidents", f"{len(self.troubles):,}")
        for name, found in self.faults().items():
            self.session.require_none(name, found)

    def save(self) -> None:
        """Writes all that happened and all that arrived, in order, to ledger.log."""
        lines = [(one.began, f"began {one.subject}") for one in self.troubles[:]]
        lines += [(one.ended, f"ended {one.subject}") for one in self.troubles[:] if one.ended < inf]
        lines += [(one.at, f"{pager} got {json.dumps(one.event)}") for pager, sent in list(self.receiver.accepted.items()) for one in sent[:]]
        self.session.write("ledger.log", "".join(f"{time.strftime('%T', time.gmtime(at))}.{int(at % 1 * 1000):03} {text}\n" for at, text in sorted(lines)))

    def _incident(self, pager: str, event: dict) -> Incident:
        name = pager, event["dedup_key"]
        if name not in self.incidents:
            payload = event.get("payload", {"component": "", "summary": ""})
            subject = Subject(pager, payload["component"], self.key_of(payload["summary"]))
            incident = self.incidents[name] = Incident(subject, event["dedup_key"])
            trouble = self.latest.get(incident.subject)
            (trouble.incidents if trouble else self.unexpected).append(incident)
        return self.incidents[name]
