"""PagerDuty events a second, for 5,000 incidents at once, with pacing off."""

import statistics
import time

from rig.belfry import Belfry, fetch
from rig.peers import Alertmanager
from rig.postgres import Postgres
from rig.receiver import Arrival, Receiver
from rig.session import Session, wait_for

KEYS = 5_000
EVERY = 4
ROUNDS = 8
WARM = slice(-3, None)


def burst(arrivals: list[Arrival]) -> list[Arrival]:
    wait_for(f"{KEYS} events", lambda: len(arrivals) >= KEYS)
    taken = arrivals[:]
    arrivals.clear()
    return taken


def rates(began: float, pages: list[Arrival]) -> tuple[float, float]:
    return KEYS / (pages[-1].at - pages[0].at), KEYS / (pages[-1].at - began)


def of_belfry(session: Session, receiver: Receiver) -> list[tuple[float, float]]:
    postgres = Postgres(session)
    postgres.sql(f"create table queues as select 'q' || n as name, 0 as depth from generate_series(1, {KEYS}) n")
    monitor = {
        "name": "deep",
        "which": {"table": "queues", "by": ["name"]},
        "what": {"measure": "max(depth)", "above": 10},
        "group": "none",
        "every": f"{EVERY}s",
    }
    belfry = Belfry(session, "belfry", {"db": postgres.source("belfry")}, [monitor], receiver.url).start().ready()
    found = []
    for _ in range(3 if session.short else ROUNDS):
        postgres.sql("update queues set depth = 0")
        if found:
            burst(receiver.sent_to("belfry"))
        postgres.sql("update queues set depth = 50")
        pages = burst(receiver.sent_to("belfry"))
        found.append(rates(pages[0].scheduled(EVERY), pages))
    belfry.kill()
    return found


def of_alertmanager(session: Session, receiver: Receiver) -> list[tuple[float, float]]:
    alertmanager = Alertmanager(session, "peer", receiver.url)
    found = []
    for turn in range(4):
        alerts = [{"labels": {"alertname": f"deep{turn}", "name": f"q{n}"}} for n in range(KEYS)]
        began = time.time()
        fetch(f"http://{alertmanager.address}/api/v2/alerts", alerts, timeout=60)
        found.append(rates(began, burst(receiver.sent_to("peer"))))
    return found


def run(session: Session) -> None:
    receiver = Receiver(session)
    own, peer = of_belfry(session, receiver)[WARM], of_alertmanager(session, receiver)[WARM]
    for i, measure in enumerate(["from the first to the last", "from the scheduled instant, or Alertmanager's being told"]):
        ours, theirs = (statistics.median(rate[i] for rate in rounds) for rounds in (own, peer))
        session.report(f"PagerDuty events a second, {measure}", f"Belfry {ours:,.0f}, Alertmanager {theirs:,.0f}: {ours / theirs:.1f}x")
