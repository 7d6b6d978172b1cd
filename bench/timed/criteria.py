"""How long `eval` of one monitor of each criterion takes on PostgreSQL, from the start of the process."""

from rig.belfry import Belfry
from rig.postgres import Postgres
from rig.session import Session
from rig.sizes import Sizes

AT = "2025-03-10T09:20:00Z"
CRITERIA = {
    "freshness": {"freshness": "3h"},
    "learned": {"freshness": "learned"},
    "measure": {"measure": "avg(duration_s)", "window": "1d", "above": 190},
    "explain": {"measure": "sum(duration_s)", "window": "1d", "above": 4_000, "explain": ["status"]},
    "equals": {"measure": "count(*)", "window": "1d", "equals": {"where": "duration_s > 3"}},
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

# Without `time` there is no history to read, so this is the time to take the first snapshot.
SNAPSHOT = {"measure": "count(*)", "per": "1d", "anomaly": "both"}
ON_MANY_TABLES = {
    "watch": {"watch": ["freshness", "volume", "schema"]},
    "tables": {"sql": "amount < 0"},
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


def seconds(belfry: Belfry, name: str, *arguments: str, statuses: tuple[str, ...] = ("ok", "breach")) -> float:
    evaluation = belfry.command("eval", name, *arguments, "--json")
    if not any(result["status"] in statuses for result in evaluation.json()):
        raise RuntimeError(f"{name} judged nothing: {evaluation.printed[:2000]}")
    return evaluation.seconds


def by_keys(session: Session, postgres: Postgres, source: dict) -> None:
    def prepare(keys: int) -> Belfry:
        postgres.sql(table(keys))
        whole = {"table": f"runs{keys}"}
        keyed = whole | {"time": "finished_at", "by": ["name"]}
        monitors = [{"name": name, "which": whole if name == "schema" else keyed, "what": what} for name, what in CRITERIA.items()]
        monitors.append({"name": "snapshot", "which": whole | {"by": ["name"]}, "what": SNAPSHOT})
        return Belfry(session, f"keys{keys}", {"db": source}, monitors)

    sizes = Sizes(session, "keys of 1,560 rows", [10, 100, 1_000], prepare)
    for name in CRITERIA:
        sizes.report(f"`eval` of {name}", lambda belfry: seconds(belfry, name, "--at", AT))
    sizes.report("`eval` of a first snapshot", lambda belfry: seconds(belfry, "snapshot", statuses=("no_data",)))


def by_tables(session: Session, postgres: Postgres, source: dict) -> None:
    def prepare(tables: int) -> Belfry:
        postgres.create_tables(f"tables{tables}", tables, "select generate_series(1, 100) as amount")
        monitors = [{"name": name, "which": {"tables": [f"tables{tables}.*"]}, "what": what} for name, what in ON_MANY_TABLES.items()]
        return Belfry(session, f"tables{tables}", {"db": source}, monitors)

    sizes = Sizes(session, "tables", [30, 300, 3_000], prepare)
    for name in ON_MANY_TABLES:
        sizes.report(f"`eval` of {name}", lambda belfry: seconds(belfry, name))


def run(session: Session) -> None:
    postgres = Postgres(session)
    source = postgres.source("belfry")
    for part in by_keys, by_tables:
        part(session, postgres, source)
