"""The root of 30 tables stalls, and they all go stale with it."""

import time

from rig.belfry import Belfry
from rig.postgres import Postgres
from rig.receiver import Receiver
from rig.session import Session, wait_for


def run(session: Session) -> None:
    postgres, receiver = Postgres(session), Receiver(session)
    names = ["origin", "mid", *(f"leaf{n}" for n in range(29))]
    postgres.sql("".join(f"create table {name} as select now() as ts;" for name in names))
    edges = "select 'origin', 'mid' union all select 'mid', 'leaf' || n from generate_series(0, 28) n"
    monitors = [{"name": name, "which": {"table": name, "time": "ts"}, "what": {"freshness": "1h"}, "every": "1s"} for name in names]
    belfry = Belfry(session, "stalled", {"db": postgres.source("stalled") | {"lineage": {"query": edges}}}, monitors, receiver.url)
    belfry.start().evaluated()
    postgres.sql("".join(f"update {name} set ts = now() - interval '2 hours';" for name in names))
    wait_for("a page", lambda: receiver.sent_to("stalled"))
    time.sleep(5 if session.short else 20)
    belfry.require_healthy()
    session.report("Pages when the root of 30 tables stalls", len({one.event["dedup_key"] for one in receiver.sent_to("stalled")}))
