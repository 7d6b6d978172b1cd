"""10,000 monitors with 100,000 keys every 10 s in a 512 MB heap. With --minutes 60 it is the soak."""

import time

from rig.belfry import Belfry
from rig.postgres import Postgres
from rig.receiver import Receiver
from rig.session import Session, resident_mb, wait_for

MONITORS, KEYS_EACH = 10_000, 10
MEASURES = ["count(*)", "max(duration_s)", "avg(duration_s)"]


def monitor(n: int) -> dict:
    which = {"table": "runs", "time": "finished_at", "where": f"tenant = 't{n // 20}' and job = 'j{n % 20}'", "by": ["shard"]}
    what = {"freshness": "24h"} if n % 4 == 3 else {"measure": MEASURES[n % 4], "window": "24h", "above": 600}
    return {"name": f"m{n}", "which": which, "what": what, "every": "10s"}


def fill(postgres: Postgres) -> None:
    postgres.sql(f"""
        create table runs as
        select 't' || n / 20 as tenant, 'j' || n % 20 as job, 's' || shard as shard,
               now() - random() * interval '12 hours' as finished_at, 100 as duration_s
        from generate_series(0, {MONITORS - 1}) n, generate_series(1, {KEYS_EACH}) shard, generate_series(1, 2);
        create index on runs (finished_at);
        vacuum analyze runs""")


def run(session: Session) -> None:
    postgres, receiver = Postgres(session), Receiver(session)
    fill(postgres)
    belfry = Belfry(session, "belfry", {"db": postgres.source("belfry")}, [monitor(n) for n in range(MONITORS)], receiver.url)
    belfry.start("-Xmx512m").ready()
    wait_for("first evaluation", lambda: belfry.metrics()["belfry_evaluations_total"])
    samples = []
    for _ in range(6 * (1 if session.short else session.minutes)):
        # Some hundred alerts open and close all the time.
        postgres.sql("""update runs set duration_s = 100 where duration_s > 100 and random() < 0.5;
                        update runs set duration_s = 5000 where random() < 0.001; vacuum runs""")
        time.sleep(10 - (time.time() + 1) % 10)
        connections = int(postgres.sql("select count(*) from pg_stat_activity where usename = 'belfry'"))
        samples.append(belfry.metrics() | {"resident": resident_mb(belfry.process), "connections": connections})
    belfry.require_healthy()
    delays = sorted(sample["belfry_evaluation_delay_seconds"] for sample in samples)
    session.report("Minutes, evaluations, events sent", f"{len(samples) // 6}, {samples[-1]['belfry_evaluations_total']:,.0f}, {len(receiver.sent_to('belfry')):,}")
    session.report("Missed runs", f"{samples[-1]['belfry_missed_runs_total']:.0f}")
    session.report("From the instant until all is recorded", f"median {delays[len(delays) // 2]:.1f} s, longest {delays[-1]:.1f} s")
    fifth = max(1, len(samples) // 5)
    figures = {"Resident MB": "resident", "Threads": "jvm_threads_live", "Open files": "process_files_open_files", "Connections": "connections"}
    for title, name in figures.items():
        peaks = (max(sample[name] for sample in samples[i * fifth : (i + 1) * fifth]) for i in range(5))
        session.report(f"{title}, the peak of each fifth of the run", ", ".join(f"{peak:.0f}" for peak in peaks))
