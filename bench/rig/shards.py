"""10,000 monitors of 10 keys each, on one table."""

from rig.postgres import Postgres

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
