"""A table of job runs, and checks on it that can be written both as monitors and as the exporter's queries."""

from typing import NamedTuple

from rig.peers import Query

TENANTS, JOBS = 50, 20


def table(name: str, rows: int, days: int = 30) -> str:
    """In time order and even over tenants and jobs, with an index on time. 3% of the runs fail."""
    return f"""
        select setseed(0.5);
        create table {name} as
        select id, 't' || floor(random() * {TENANTS}) as tenant, 'j' || floor(random() * {JOBS}) as job,
               case when failed then 'failed' else 'success' end as status,
               finished_at - duration_s * interval '1 second' as started_at, finished_at, duration_s,
               case when random() > 0.01 then floor(random() * 10000)::int end as rows_loaded,
               case when failed then 'timeout' end as error
        from (select id, random() < 0.03 as failed, 1 + floor(random() * 300)::int as duration_s,
                     now() - interval '{days} days' * (1 - id::float8 / {rows}) as finished_at
              from generate_series(1, {rows}) id) runs;
        create index on {name} (finished_at);
        vacuum analyze {name};
    """


class Check(NamedTuple):
    """`measure` is None for freshness. `limit` is passed from below unless it is negative, which stands for `below`."""

    table: str
    where: str
    measure: str | None
    hours: int
    limit: float

    def monitor(self, name: str, seconds: int, **which) -> dict:
        side = "above" if self.limit >= 0 else "below"
        what = {"measure": self.measure, "window": f"{self.hours}h", side: abs(self.limit)}
        return {
            "name": name,
            "which": {"table": self.table, "time": "finished_at", "where": self.where} | which,
            "what": what if self.measure else {"freshness": f"{self.hours}h"},
            "every": f"{seconds}s",
        }

    def query(self) -> Query:
        if not self.measure:
            return Query(f"select extract(epoch from now() - max(finished_at))::float8 as value from {self.table} where {self.where}")
        recent = f"finished_at >= now() - interval '{self.hours} hours'"
        return Query(f"select coalesce({self.measure}, 0)::float8 as value from {self.table} where ({self.where}) and {recent}")

    def rule(self, name: str) -> str:
        limit = self.limit if self.measure else self.hours * 3600
        return f"sql_{name} {'>' if limit >= 0 else '<'} {abs(limit)}"


NULL_RATE = "avg(case when rows_loaded is null then 1.0 else 0.0 end)"


def thousand_checks() -> dict[str, Check]:
    """One for each tenant and job, written as if by a thousand people: 200 each of five kinds."""
    checks = {}
    for tenant in range(TENANTS):
        for job in range(JOBS):
            own = f"tenant = 't{tenant}' and job = 'j{job}'"
            checks[f"t{tenant}_j{job}"] = [
                Check("job_runs", f"{own} and status = 'success'", None, 12, 0),
                Check("job_runs", f"{own} and status = 'failed'", "count(*)", 1, 5),
                Check("job_runs", own, ["avg(duration_s)", "max(duration_s)"][tenant % 2], 24, 600),
                Check("job_runs", own, NULL_RATE, 24, 0.5),
                Check("job_runs", own, "count(*)", 24, -10),
            ][job % 5]
    return checks


HAND_MERGED = Query(
    """select tenant, job,
          extract(epoch from now() - max(finished_at) filter (where status = 'success'))::float8 as age,
          count(*) filter (where status = 'failed' and finished_at >= now() - interval '1 hour')::float8 as failed,
          avg(duration_s)::float8 as mean, max(duration_s)::float8 as longest,
          (1 - count(rows_loaded)::float8 / count(*)) as nulls, count(*)::float8 as volume
        from job_runs where finished_at >= now() - interval '24 hours' group by tenant, job""",
    values=("age", "failed", "mean", "longest", "nulls", "volume"),
    labels=("tenant", "job"),
)
HAND_MERGED_RULES = [
    f'sql_merged{{col="{column}"}} {limit}'
    for column, limit in zip(HAND_MERGED.values, ["> 43200", "> 5", "> 600", "> 600", "> 0.5", "< 10"])
]
