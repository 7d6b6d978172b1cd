"""From an inserted row to its page, with every interval at 1 s. The peers get the hand-merged query, their best case."""

import random
import statistics
import time

from rig import jobs
from rig.belfry import Belfry
from rig.peers import Alertmanager, Exporter, Prometheus
from rig.postgres import Postgres
from rig.receiver import Receiver
from rig.session import Session, kill, wait_for

TRIALS = 7


def run(session: Session) -> None:
    postgres, receiver, choose = Postgres(session), Receiver(session), random.Random(1)
    postgres.sql(jobs.table("job_runs", 2_000_000))
    monitors = [check.monitor(name, 1) for name, check in jobs.thousand_checks().items()]
    belfry = Belfry(session, "belfry", {"db": postgres.source("belfry")}, monitors, receiver.url).start().ready()
    longest = [(f"t{tenant}", f"j{job}") for tenant in range(1, jobs.TENANTS, 2) for job in range(2, jobs.JOBS, 5)]
    delays: dict[str, list[float]] = {"belfry": [], "peer": []}
    # The peers' three timers keep their phase for as long as they run, so one start would measure luck.
    for start in range(1 if session.short else 4):
        name = f"peer{start}"
        exporter = Exporter(session, name, postgres, {"merged": jobs.HAND_MERGED}, 1)
        alertmanager = Alertmanager(session, name, receiver.url)
        prometheus = Prometheus(session, name, exporter, alertmanager, jobs.HAND_MERGED_RULES, 1)
        time.sleep(12)
        for trial in range(TRIALS):
            time.sleep(1 - time.time() % 1 + (trial + choose.random()) / TRIALS)
            tenant, job = longest.pop()
            inserted = float(postgres.sql(f"""
                insert into job_runs (tenant, job, status, finished_at, duration_s, rows_loaded)
                values ('{tenant}', '{job}', 'success', now(), 1000, 1) returning extract(epoch from finished_at)"""))
            for who, path in ("belfry", "belfry"), ("peer", name):
                wait_for(f"page from {who}", lambda: any(page.at > inserted for page in receiver.sent_to(path)), 30)
                delays[who].append(min(page.at for page in receiver.sent_to(path) if page.at > inserted) - inserted)
        for peer in exporter, alertmanager, prometheus:
            kill(peer.process)
    belfry.require_healthy()
    own, peer = (statistics.median(delays[who]) for who in delays)
    session.report(f"Inserted row to page, median of {len(delays['peer'])}", f"Belfry {own:.2f} s, peers {peer:.2f} s: {peer / own:.1f}x faster")
