"""Database CPU and resident memory for 1,000 independently written monitors over 2 million rows."""

from rig import jobs
from rig.belfry import Belfry
from rig.database_cpu import EVERY, compare, per_cycle
from rig.peers import Alertmanager, Exporter, Prometheus
from rig.postgres import Postgres
from rig.receiver import Receiver
from rig.session import Session, kill, resident_mb


def run(session: Session) -> None:
    postgres, receiver, checks = Postgres(session), Receiver(session), jobs.thousand_checks()
    postgres.sql(jobs.table("job_runs", 2_000_000))

    def belfry(name: str, **which) -> Belfry:
        monitors = [check.monitor(name, EVERY, **which) for name, check in checks.items()]
        return Belfry(session, name, {"db": postgres.source(name)}, monitors, receiver.url).start().ready()

    plain, incremental = belfry("plain"), belfry("incremental", append_only=True)
    exporter = Exporter(session, "peer", postgres, {name: check.query() for name, check in checks.items()}, EVERY)
    alertmanager = Alertmanager(session, "peer", receiver.url)
    prometheus = Prometheus(session, "peer", exporter, alertmanager, [check.rule(name) for name, check in checks.items()], EVERY)
    expert = Exporter(session, "expert", postgres, {"merged": jobs.HAND_MERGED}, EVERY)

    cpu = per_cycle(session, postgres)
    for contender in plain, incremental, exporter, expert:
        contender.require_healthy()
    session.report("Database CPU a cycle, index on time only", compare(cpu["plain"], cpu["peer"], "a query per monitor"))
    session.report("The same, against a hand-merged query", compare(cpu["plain"], cpu["expert"], "hand-merged"))
    session.report("The same, with `append_only`", compare(cpu["incremental"], cpu["expert"], "hand-merged"))

    incremental.kill()
    kill(expert.process)
    postgres.sql("create index on job_runs (tenant, job, finished_at); analyze job_runs")
    cpu = per_cycle(session, postgres)
    plain.require_healthy()
    session.report("Database CPU a cycle, index on (tenant, job, time)", compare(cpu["plain"], cpu["peer"], "a query per monitor"))
    peers = sum(resident_mb(peer.process) for peer in (exporter, alertmanager, prometheus))
    session.report("Resident memory", f"Belfry {resident_mb(plain.process):.0f} MB, the three peers together {peers:.0f} MB")
