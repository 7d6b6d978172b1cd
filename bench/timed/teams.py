"""12 teams with 10,000 monitors in files and 1,000 in rule tables, against the same 11,000 in files without teams."""

import json
import statistics
import time

from rig.belfry import TOKEN, Belfry
from rig.postgres import Postgres
from rig.receiver import Receiver
from rig.session import Session, wait_for
from rig.visitor import Visitor

TEAMS = [f"team{n}" for n in range(12)]
EVERY = 4
PAGES = ["/", "/monitors", "/monitors?q=m9", "/monitors/m0", "/silences", "/deliveries", "/audit"]
# One monitor of the first team calls this, in the statement that all the teams share.
PAUSE = """
    create table pause as select 0 as seconds;
    create function paused() returns int language sql as 'select 0 from pause, pg_sleep(seconds)'"""


def monitor(n: int) -> dict:
    which = {"table": "runs", "time": "finished_at", "where": f"job = 'j{n}'"}
    return {"name": f"m{n}", "which": which, "what": {"measure": "max(duration_s)", "window": "24h", "above": 600}, "every": f"{EVERY}s"}


def with_teams(session: Session, postgres: Postgres, receiver: Receiver, in_files: list[dict], in_rows: list[dict]) -> Belfry:
    cells = ([TEAMS[n % 12], one["name"], json.dumps(one["which"]), json.dumps(one["what"]), one["every"]] for n, one in enumerate(in_rows))
    postgres.sql("create table monitors (team text, name text, which jsonb, what jsonb, every text)")
    rows = ["(" + ", ".join(f"$${cell}$$" for cell in row) + ")" for row in cells]
    for first in range(0, len(rows), 200):
        postgres.sql(f"insert into monitors values {', '.join(rows[first : first + 200])}")
    rights = {"sources": ["db"], "destinations": ["oncall"], "who": ["oncall"], "min_every": f"{EVERY}s", "budget": "1h"}
    teams = {team: rights | {"token": f"token-of-{team}"} for team in TEAMS}
    query = "select name, which, what, every from monitors where team = '%s'"
    tables = {team: {"source": "db", "team": team, "query": query % team} for team in TEAMS}
    for first in range(0, len(in_files), 100):
        lines = "".join(f"  - {json.dumps(one)}\n" for one in in_files[first : first + 100])
        session.write(f"teams/rules/{TEAMS[first // 100 % 12]}/{first}.yaml", f"monitors:\n{lines}")
    return Belfry(session, "teams", {"db": postgres.source("teams")}, [], receiver.url, teams=teams, rule_tables=tables)


def check_seconds(belfry: Belfry, *arguments: str) -> float:
    """Of CPU, which other work on the machine does not change."""
    return belfry.command("check", *arguments, highest_exit=0).cpu_seconds


def console_millis(belfry: Belfry, tokens: list[str], turns: int) -> list[float]:
    """For each token, the medians of the pages added up. The tokens take turns, so that neither finds the daemon warmer."""
    visitors = [Visitor(belfry) for _ in tokens]
    for visitor, token in zip(visitors, tokens):
        visitor.form("/login", token=token)
    for _ in range(turns):
        for page in PAGES:
            for visitor in visitors:
                visitor.page(page)
    return [sum(statistics.median(visitor.times[f"GET {page}"]) for page in PAGES) for visitor in visitors]


def page_millis(belfry: Belfry, postgres: Postgres, receiver: Receiver, jobs: range, also: str = "") -> list[float]:
    """From the scheduled instant to the pager, for each of these monitors in turn."""
    arrived, delays = receiver.sent_to(belfry.name), []
    for job in jobs:
        time.sleep((EVERY - 0.5 - time.time()) % EVERY)
        before = len(arrived)
        postgres.sql(f"update runs set duration_s = 5000 where job = 'j{job}'; {also}")
        instant = (time.time() // EVERY + 1) * EVERY
        wait_for("the page", lambda: len(arrived) > before)
        delays.append(1000 * (arrived[before].at - instant))
    return delays


def run(session: Session) -> None:
    files, total = (1_200, 1_320) if session.short else (10_000, 11_000)
    postgres, receiver = Postgres(session), Receiver(session)
    postgres.sql(f"""create table runs as select 'j' || n as job, now() - interval '1 hour' as finished_at, 100 as duration_s
                     from generate_series(0, {total - 1}) n; analyze runs""")
    postgres.sql(PAUSE)
    monitors = [monitor(n) for n in range(total)]
    monitors[0]["what"]["measure"] = "max(duration_s + paused())"
    shared = with_teams(session, postgres, receiver, monitors[:files], monitors[files:])
    source = {"db": postgres.source("plain")}
    plain, files_only = Belfry(session, "plain", source, monitors, receiver.url), Belfry(session, "files", source, monitors[:files])

    def compare(measure: str, without: float, with_them: float, unit: str) -> None:
        session.report(measure, f"{without:.1f} {unit} without teams, {with_them:.1f} {unit} with: {with_them / without:.2f}x")

    checks = [(check_seconds(files_only), check_seconds(shared)) for _ in range(1 if session.short else 2)]
    compare("`check`, CPU", *map(min, zip(*checks)), "s")
    compare("`check --connect`, CPU", check_seconds(plain, "--connect"), check_seconds(shared, "--connect"), "s")
    paged, drawn = [], []
    for belfry, tokens in [(plain, [TOKEN]), (shared, [TOKEN, "token-of-team0"])]:
        belfry.start("-Xmx512m").ready()
        wait_for("three evaluations", lambda: (now := belfry.metrics()).get("belfry_monitors") == total and now["belfry_evaluations_total"] > 3 * total, 300)
        paged.append(statistics.median(page_millis(belfry, postgres, receiver, range(total - (3 if session.short else 5), total))))
        drawn += console_millis(belfry, tokens, 5 if session.short else 15)
        belfry.require_healthy()
        if belfry is shared:
            beside_slow = page_millis(belfry, postgres, receiver, range(100, 103), "update pause set seconds = 50")
        belfry.kill()
        postgres.sql("update runs set duration_s = 100 where duration_s > 100")
    compare("From the scheduled instant to the pager", *paged, "ms")
    compare(f"{len(PAGES)} pages of the console, for the operator", drawn[0], drawn[1], "ms")
    compare("The same, for a team", drawn[0], drawn[2], "ms")
    session.report("To the pager once another team's rule takes 50 s, in three rounds", ", ".join(f"{delay:.0f} ms" for delay in beside_slow))
