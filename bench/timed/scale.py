"""10,000 monitors with 100,000 keys every 10 s in a 512 MB heap."""

import statistics
import time

from rig.belfry import Belfry
from rig.postgres import Postgres
from rig.receiver import Receiver
from rig.session import Session
from rig.shards import MONITORS, fill, monitor


def run(session: Session) -> None:
    postgres, receiver = Postgres(session), Receiver(session)
    fill(postgres)
    belfry = Belfry(session, "belfry", {"db": postgres.source("belfry")}, [monitor(n) for n in range(MONITORS)], receiver.url)
    belfry.start("-Xmx512m").evaluated()
    samples, delays = [], []
    for _ in range(6 * session.minutes(2)):
        # Some hundred alerts open and close all the time.
        postgres.sql("""update runs set duration_s = 100 where duration_s > 100 and random() < 0.5;
                        update runs set duration_s = 5000 where random() < 0.001; vacuum runs""")
        time.sleep(10 - (time.time() + 1) % 10)
        connections = int(postgres.sql("select count(*) from pg_stat_activity where usename = 'belfry'"))
        metrics = belfry.metrics()
        delays.append(metrics["belfry_evaluation_delay_seconds"])
        samples.append(belfry.resources() | {"Connections": connections})
    belfry.require_healthy()
    session.report("Minutes, evaluations, events sent", f"{len(samples) // 6}, {belfry.evaluations():,.0f}, {len(receiver.sent_to('belfry')):,}")
    session.report("Missed runs", f"{metrics['belfry_missed_runs_total']:.0f}")
    session.report("From the instant until all is recorded", f"median {statistics.median(delays):.1f} s, longest {max(delays):.1f} s")
    session.report_fifths(samples)
