"""3 sources, 1,000 tenants and 10 monitors, beside a fourth account that accepts connections and never answers."""

import socket
import time

from rig.belfry import Belfry
from rig.postgres import Postgres
from rig.receiver import Receiver
from rig.session import Session

EVERY = 10
CRITERIA = [{"freshness": "${max_age}"}, {"sql": "seconds > 9000", "window": "1h"}] + [
    {"measure": measure, "window": window, "above": 10**6}
    for measure in ("count(*)", "max(seconds)", "avg(seconds)", "sum(seconds)")
    for window in ("1h", "24h")
]


def run(session: Session) -> None:
    postgres = Postgres(session)
    postgres.sql("""
        create table tenants as select 't' || n as tenant, '24h' as max_age from generate_series(0, 999) n;
        create table runs as select 't' || n % 1000 as tenant, now() - n * interval '1 second' as finished_at, n % 300 as seconds
            from generate_series(1, 200000) n;
        create index on runs (finished_at);
        vacuum analyze""")
    silent = session.cleanup.enter_context(socket.create_server(("127.0.0.1", 0)))
    sources = {f"prod-{n}": postgres.source(f"prod{n}") for n in range(3)}
    dead = {"type": "postgres", "url": f"jdbc:postgresql://127.0.0.1:{silent.getsockname()[1]}/x", "user": "x", "timeout": "15s"}
    monitors = [
        {
            "name": f"m{n}",
            "for_each": {"source": "prod-0", "query": "select tenant, max_age from tenants"},
            "which": {"source": "prod-*", "table": "runs", "time": "finished_at", "where": "tenant = ${tenant}"},
            "what": what,
            "every": f"{EVERY}s",
        }
        for n, what in enumerate(CRITERIA)
    ]
    planned = Belfry(session, "plan", sources, monitors).command("plan", "--connect", "--json").json()
    scans = [[one for one in source["statements"] if one["per_day"] and "runs" in one["sql"]] for source in planned]
    session.report("Statements a cycle on each source's table, for its 10,000 instances", max(map(len, scans)))

    receiver = Receiver(session)
    belfry = Belfry(session, "belfry", sources | {"prod-dead": dead}, monitors, receiver.url).start().ready()
    time.sleep(7 * EVERY)
    delays = [
        float(line.split()[-1])
        for line in belfry.get("/metrics", timeout=30).splitlines()
        if line.startswith("belfry_evaluation_delay_seconds") and "dead" not in line
    ]
    session.report("From the instant until all is recorded, on each live source", ", ".join(f"{delay:.1f} s" for delay in delays))
    session.report("Pages for the dead account", len(receiver.sent_to("ops")) + len(receiver.sent_to("belfry")))
