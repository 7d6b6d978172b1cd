"""100,000 keys breach at once in a 512 MB heap. The daemon is killed while they are open, and then they all clear."""

import time

from rig.belfry import Belfry
from rig.postgres import Postgres
from rig.receiver import Receiver
from rig.session import Session, resident_mb, wait_for

KEYS = 100_000
EVERY = 10
# Name: monitors, `group`, and the incidents that this makes.
SHAPES = {
    "One monitor, one shared incident": (1, "auto", 1),
    "One monitor, an incident a key": (1, "none", KEYS),
    "10,000 monitors, an incident a key": (10_000, "auto", KEYS),
}


def breach_and_clear(session: Session, postgres: Postgres, shape: str) -> None:
    count, group, incidents = SHAPES[shape]
    name, receiver = f"{group}{count}", Receiver(session)
    postgres.sql(f"create table {name} as select n % {count} as owner, 'q' || n as queue, 0 as depth from generate_series(1, {KEYS}) n")
    monitors = [
        {
            "name": f"m{n}",
            "which": {"table": name, "where": f"owner = {n}", "by": ["queue"]},
            "what": {"measure": "max(depth)", "above": 10},
            "group": group,
            "every": f"{EVERY}s",
        }
        for n in range(count)
    ]
    belfry = Belfry(session, name, {"db": postgres.source(name)}, monitors, receiver.url).start("-Xmx512m").evaluated()
    arrivals = receiver.sent_to(name)

    def set_depth(depth: int, events: int) -> None:
        postgres.sql(f"update {name} set depth = {depth}")
        wait_for("every event", lambda: len(arrivals) >= events or belfry.process.poll() is not None, 300)
        belfry.require_healthy()

    # The first keys of a flood open a shared incident, and the rest join it by an update.
    set_depth(50, 2 if incidents == 1 else incidents)
    due, resident = arrivals[0].scheduled(EVERY), resident_mb(belfry.process)
    pages = f"the first after {arrivals[0].at - due:.1f} s, the last after {arrivals[-1].at - due:.1f} s"
    paged = {arrival.event["dedup_key"] for arrival in arrivals}
    time.sleep(2)
    belfry.kill()
    belfry.start("-Xmx512m").ready()
    arrivals.clear()
    set_depth(0, incidents)
    resolved = {arrival.event["dedup_key"] for arrival in arrivals if arrival.event["event_action"] == "resolve"}
    belfry.kill()
    session.report(f"{shape}: pages", f"{len(paged):,}, {pages}; {resident:.0f} MB resident")
    session.require_none(f"{shape}: not resolved", list(paged ^ resolved))


def run(session: Session) -> None:
    postgres = Postgres(session)
    for shape in list(SHAPES)[: 1 if session.short else None]:
        breach_and_clear(session, postgres, shape)
