"""Commands that read long histories, on DuckDB over Parquet, at three sizes."""

import json

from rig.belfry import Belfry, java
from rig.session import Session
from rig.sizes import Sizes

START = "timestamptz '2025-01-01 00:00:00+00'"
DAY_MICROSECONDS = 86_400_000_000
WHICH = {"table": "runs", "time": "finished_at", "by": ["name"]}
CRITERIA = {
    "freshness": {"freshness": "30m"},
    "measure": {"measure": "avg(duration_s)", "window": "1h", "above": 190},
    "sql": {"sql": "duration_s > 9000", "window": "1h"},
    "java": {"java": 'row.number("duration_s") > 9000', "window": "1h"},
    "anomaly": {"measure": "count(*)", "per": "1h", "anomaly": "both"},
}


def parquet_source(session: Session, table: str, select: str) -> dict:
    file = session.folder / f"{table}.parquet"
    java("Duck.java", f"copy ({select}) to '{file}'")
    return {"type": "duckdb", "tables": {table: str(file)}}


def runs(session: Session, keys: int, days: int) -> dict:
    """A row of each key about every 78 seconds, with an outage of 40 minutes every nine days."""
    rows = keys * days * 100_000 // 90
    return parquet_source(session, f"runs{keys}", f"""
        select 'k' || hash(n) % {keys} as name, {START} + to_microseconds(n * {days * DAY_MICROSECONDS // rows}) as finished_at,
               case when hash(n, 1) % 100000 = 0 then 9999 else hash(n, 2) % 300 end::int as duration_s
        from range({rows}) t(n) where n % {keys * 10_000} > {keys * 30}""")


def incidents_seconds(belfry: Belfry, name: str, to: str) -> float:
    backtest = belfry.command("backtest", name, "--from", "2025-01-01", "--to", to, "--json")
    if not backtest.json():
        raise RuntimeError(f"the backtest of {name} found no incident")
    return backtest.seconds


def backtest(session: Session) -> None:
    def prepare(keys: int) -> Belfry:
        which = WHICH | {"table": f"runs{keys}"}
        monitors = [{"name": name, "which": which, "what": what, "every": "5m"} for name, what in CRITERIA.items()]
        return Belfry(session, f"keys{keys}", {"db": runs(session, keys, days=90)}, monitors)

    sizes = Sizes(session, "keys of 100,000 rows", [1, 10, 100], prepare, repeats=1)
    for name in CRITERIA:
        sizes.report(f"`backtest` of {name}, 90 days at `every: 5m`", lambda belfry: incidents_seconds(belfry, name, "2025-04-01"))


def backtest_for_each(session: Session) -> None:
    def prepare(tenants: int) -> Belfry:
        monitor = {
            "name": "slow",
            "for_each": {"rows": [{"tenant": f"k{n}", "most": 180 + n % 20} for n in range(tenants)]},
            "which": {"table": f"runs{tenants}", "time": "finished_at", "where": "name = ${tenant}"},
            "what": CRITERIA["measure"] | {"above": "${most}"},
        }
        return Belfry(session, f"tenants{tenants}", {"db": runs(session, tenants, days=30)}, [monitor])

    sizes = Sizes(session, "tenants of 33,000 rows in one table", [2, 20, 200], prepare, repeats=1)
    sizes.report("`backtest` of a `for_each`, 30 days at `every: 15m`", lambda belfry: incidents_seconds(belfry, "slow", "2025-01-31"))


def rule_tests(session: Session) -> None:
    def prepare(count: int) -> Belfry:
        monitors = [{"name": f"m{n}", "which": WHICH, "what": {"freshness": f"{n + 1}h"}, "every": "1h"} for n in range(20)]
        tests = [
            {
                "name": f"late {n}",
                "monitors": [f"m{n % 20}"],
                "tables": {"runs": [{"name": f"k{n}", "finished_at": "-10m"}, {"name": f"k{n}", "finished_at": f"+{n % 20 + 3}h"}]},
                "expect": [{"at": f"+{n % 20 + 1}h", "trigger": "oncall"}, {"at": f"+{n % 20 + 3}h", "resolve": "oncall"}],
            }
            for n in range(count)
        ]
        session.write(f"tests{count}/rules/all.test.yaml", json.dumps({"from": "2025-01-01 00:00", "tests": tests}, indent=1))
        return Belfry(session, f"tests{count}", {"db": {"type": "duckdb"}}, monitors)

    sizes = Sizes(session, "rule tests", [10, 100, 1_000], prepare, repeats=1)
    sizes.report("`test`", lambda belfry: belfry.command("test", highest_exit=0).seconds)


def slo(session: Session) -> None:
    def prepare(pipelines: int) -> Belfry:
        table = f"completions{pipelines}"
        source = parquet_source(session, table, f"""
            select 'p' || n % {pipelines} as pipeline, {START} + to_seconds(n // {pipelines} * 300 + (hash(n) % 60)::int) as finished_at
            from range({pipelines} * 288 * 365) t(n) where hash(n // {8 * pipelines}, n % {pipelines}) % 1000 > 0""")
        monitor = {
            "name": "fresh",
            "which": {"table": table, "time": "finished_at", "by": ["pipeline"]},
            "what": {"slo": {"freshness": "15m", "objective": "95%"}},
        }
        return Belfry(session, table, {"db": source}, [monitor])

    sizes = Sizes(session, "pipelines that complete every 5 minutes", [10, 100, 1_000], prepare, repeats=1)
    arguments = "slo", "fresh", "--from", "2025-01-01", "--to", "2025-12-31", "--csv"
    sizes.report("`slo` of a year, 512 MB heap", lambda belfry: belfry.command(*arguments, java_options="-Xmx512m").seconds)


def cost(session: Session) -> None:
    def prepare(queries: int) -> tuple[Belfry, str]:
        table = f"history{queries}"
        source = parquet_source(session, table, f"""
            select 'WH' || hash(n) % 5 as warehouse_name, 'ROLE' || hash(n, 1) % 4 as role_name, 'user' || hash(n, 2) % 50 as user_name,
                   {START} + to_microseconds(n * {30 * DAY_MICROSECONDS // queries}) as start_time,
                   start_time + to_milliseconds((hash(n, 3) % 20000)::int) as end_time
            from range({queries}) t(n)""")
        return Belfry(session, table, {"db": source}, []), table

    def seconds(prepared: tuple[Belfry, str]) -> float:
        belfry, table = prepared
        return belfry.command("cost", "--table", table, "--from", "2025-01-01", "--to", "2025-01-31").seconds

    Sizes(session, "queries", [100_000, 1_000_000, 10_000_000], prepare, repeats=1).report("`cost` of 1,000 groups in 30 days", seconds)


def run(session: Session) -> None:
    for part in backtest, backtest_for_each, rule_tests, slo, cost:
        part(session)
