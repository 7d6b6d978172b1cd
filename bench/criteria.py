"""How long `eval` of one monitor of each criterion takes on PostgreSQL, from the start of the process."""

import json

from rig.belfry import Belfry
from rig.postgres import Postgres
from rig.session import Session
from rig.sizes import Sizes

AT = "2025-03-10T09:20:00Z"
CRITERIA = {
    "freshness": {"freshness": "3h"},
    "measure": {"measure": "avg(duration_s)", "window": "1d", "above": 190},
    "sql": {"sql": "status = 'failed'", "window": "1d"},
    "latest": {"sql": "status = 'failed'", "window": "7d", "latest": True},
    "java": {"java": 'row.text("status") == "failed" && row.number("duration_s") > 100', "window": "1d"},
    "baseline": {"measure": "sum(duration_s)", "per": "1d", "baseline": "60d"},
    "anomaly": {"measure": "avg(duration_s)", "per": "1h", "anomaly": "both"},
    "trend": {"measure": "avg(duration_s)", "per": "1d", "trend": {"rises": "25%", "over": "28d"}},
    "slo": {"slo": {"freshness": "75m", "objective": "95%"}},
    "deadline": {"deadline": "07:00"},
    "schema": {"schema": {"name": "text", "finished_at": "timestamp"}},
}


def table(keys: int) -> str:
    """A run of each key every hour for 65 days. 3% fail, and one key in ten stopped 12 hours ago."""
    return f"""
        select setseed(0.5);
        create table runs{keys} as
        select 'k' || k as name, case when random() < 0.03 then 'failed' else 'success' end as status,
               timestamptz '{AT}' - (hours_ago + random() / 2) * interval '1 hour' as finished_at,
               1 + floor(random() * 300)::int as duration_s
        from generate_series(65 * 24, 0, -1) hours_ago, generate_series(1, {keys}) k
        where k % 10 > 0 or hours_ago > 12;
        create index on runs{keys} (finished_at);
        vacuum analyze runs{keys};
    """


def run(session: Session) -> None:
    postgres = Postgres(session)
    source = postgres.source("belfry")

    def prepare(keys: int) -> Belfry:
        postgres.sql(table(keys))
        whole = {"table": f"runs{keys}"}
        keyed = whole | {"time": "finished_at", "by": ["name"]}
        monitors = [{"name": name, "which": whole if name == "schema" else keyed, "what": what} for name, what in CRITERIA.items()]
        return Belfry(session, f"keys{keys}", {"db": source}, monitors)

    def seconds(belfry: Belfry, name: str) -> float:
        took, printed = belfry.timed("eval", name, "--at", AT, "--json")
        if not {"ok", "breach"} & {result["status"] for result in json.loads(printed)}:
            raise RuntimeError(f"{name} judged nothing: {printed[:2000]}")
        return took

    sizes = Sizes(session, "keys of 1,560 rows", [10, 100, 1_000], prepare)
    for name in CRITERIA:
        sizes.report(f"`eval` of {name}", lambda belfry: seconds(belfry, name))
