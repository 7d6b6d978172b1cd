"""Jobs crash on a table that is being written, half of them in transactions that commit late, while the daemon is killed."""

import random
import time

from rig import jobs
from rig.belfry import Belfry
from rig.ledger import Ledger
from rig.postgres import Postgres
from rig.receiver import Receiver
from rig.session import Session
from rig.writer import Writer, crash_monitors

WINDOW = 4


def run(session: Session) -> None:
    postgres, receiver, choose = Postgres(session), Receiver(session), random.Random(14)
    postgres.sql(jobs.table("job_runs", 200_000, days=3))
    ledger, writer = Ledger(session, receiver), Writer(session, postgres, rows_a_second=200)
    belfry = Belfry(session, "jobs", {"db": postgres.source("belfry")}, crash_monitors(WINDOW, every=2), receiver.url).start().evaluated()
    writer.start_crashing(ledger, WINDOW, share=1)
    kills = 3 if session.short else 20
    for _ in range(kills):
        time.sleep(choose.uniform(0, 3))
        belfry.kill()
        belfry.start()
        if choose.random() < 0.7:
            belfry.ready()
    writer.stop()
    session.report("Kills, and crashes that a predicate and a measure each watch", f"{kills}, {writer.crashes}")
    ledger.finish()
    belfry.require_healthy()
