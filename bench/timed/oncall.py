"""Hearing back from PagerDuty and Slack, and the review and tuning of a noisy past."""

import json
import sqlite3
import statistics
import time
from contextlib import closing
from datetime import datetime, timezone

from rig import shards
from rig.belfry import Belfry, pagerduty
from rig.postgres import Postgres
from rig.receiver import Receiver
from rig.services import PagerDutyApi, Slack
from rig.session import Session, happens, wait_for

LOG = {"type": "log"}
MEMORY = {"db": {"type": "duckdb"}}


def run(session: Session) -> None:
    postgres, receiver = Postgres(session), Receiver(session)
    review(session)
    tune(session, postgres)
    crash(session, receiver)
    under_load(session, postgres, receiver)


def pager(session: Session, receiver: Receiver, path: str, **more) -> tuple[PagerDutyApi, dict]:
    api = PagerDutyApi(session, lambda: list(dict.fromkeys(page.event["dedup_key"] for page in receiver.sent_to(path))))
    return api, pagerduty(f"{receiver.url}/{path}") | {"api_token": "rest-token", "api_url": api.url} | more


def breaching(name: str, keys: int, **more) -> dict:
    rows = f"select n, 50 as depth from generate_series(1, {keys}) numbers(n)"
    return {"name": name, "which": {"query": rows, "by": ["n"]}, "what": {"measure": "max(depth)", "above": 10}, "group": "none"} | more


def under_load(session: Session, postgres: Postgres, receiver: Receiver) -> None:
    """Clicks and polls while the monitors of `scale` run, and 1,000 incidents are open."""
    shards.fill(postgres)
    slack, (api, settings) = Slack(session), pager(session, receiver, "loaded")
    chat = {"type": "slack", "token": "xoxb-1", "app_token": "xapp-1", "channel": "#data", "api_url": f"http://{slack.address}", "rate_limit": "none"}
    monitors = [shards.monitor(n) for n in range(shards.MONITORS)]
    monitors += [breaching("paged", 1000, every="10s"), breaching("posted", 300, every="10s", who=["chat"])]
    destinations = {"oncall": settings, "chat": chat, "ops": LOG}
    belfry = Belfry(session, "loaded", {"db": postgres.source("belfry")}, monitors, destinations=destinations).start("-Xmx512m").ready()
    wait_for("pages", lambda: slack.socket and len(receiver.sent_to("loaded")) >= 1000 and len(slack.buttons()) >= 300)
    delays, buttons = [], slack.buttons()[: 60 if session.short else 200]
    for button in buttons:
        delays.append(slack.click(button))
        time.sleep(0.2)
    edited = lambda: sum(method == "chat.update" for method, body in slack.calls)
    happens(lambda: edited() >= len(buttons), 30)
    belfry.require_healthy()
    belfry.kill()
    delays.sort()
    figures = (1000 * delay for delay in (statistics.median(delays), delays[len(delays) * 99 // 100 - 1], delays[-1]))
    session.report(f"A click to its frame beside 10,000 monitors, of {len(delays)}", "median {:.0f} ms, 99th percentile {:.0f} ms, longest {:.0f} ms".format(*figures))
    session.report("Of those, under 200 ms", sum(delay < 0.2 for delay in delays))
    session.require_none("Clicks that their message never showed", buttons[edited() :])
    busiest = max((sum(start <= at < start + 60 for at in api.requests) for start in api.requests), default=0)
    session.report("PagerDuty requests in the busiest minute, with 1,000 open incidents", f"{busiest} of the 960 allowed")


def crash(session: Session, receiver: Receiver) -> None:
    """The daemon dies before it has stored an acknowledgement, and comes back after the escalation was due."""
    api, settings = pager(session, receiver, "crashed", poll="1h")
    backup = {"type": "webhook", "url": f"{receiver.url}/backup"}
    monitor = breaching("paged", 1, every="1s", escalate={"after": "5s", "who": ["backup"]})
    belfry = Belfry(session, "crashed", MEMORY, [monitor], destinations={"oncall": settings, "backup": backup, "ops": LOG}).start()
    wait_for("page", api.keys)
    belfry.kill()
    api.acknowledge(api.keys()[0])
    time.sleep(5)
    belfry.start().ready()
    time.sleep(2)
    belfry.kill()
    session.require_none("Escalations of what was acknowledged during a crash", receiver.sent_to("backup"))


def review(session: Session) -> None:
    incidents = 10_000 if session.short else 100_000
    monitors = [breaching(f"m{n}", 0, every="1h") for n in range(200)]
    belfry = Belfry(session, "review", MEMORY, monitors, destinations={"oncall": LOG, "ops": LOG}).start().ready()
    belfry.kill()
    with closing(sqlite3.connect(belfry.config.parent / "state/belfry.db")) as state, state:
        state.executemany("insert into timeline (at, monitor, alert, entry) values (?, ?, ?, ?)", timeline(incidents))
    belfry.start().ready()
    first = belfry.command("review").seconds
    again = [belfry.command("review", "--json") for _ in range(3)]
    belfry.kill()
    session.require_none("Reviews that miscount", [one.printed[:200] for one in again if one.json()["total"]["pages"] != incidents])
    session.report(f"`review` of {incidents:,} incidents", f"{statistics.median(one.seconds for one in again):.2f} s")
    session.report("The same, when none of their timeline is summed up yet, as after an upgrade", f"{first:.1f} s")


def timeline(incidents: int):
    start = time.time() - 6 * 86_400
    for n in range(incidents):
        about = {"monitor": f"m{n % 200}", "source": "db", "key": {"n": str(n % 5000)}, "alert": f"a{n % 5000}", "severity": "CRITICAL"}
        for later, kind, text in (0, "FIRED", "above 10"), (0, "TOLD", "trigger to oncall"), (n % 300, "ACKNOWLEDGED", "by on-call"), (900, "RESOLVED", "fine"):
            at = int(start + n * 5 + later)
            entry = about | {"at": datetime.fromtimestamp(at, timezone.utc).isoformat(), "kind": kind, "text": text, "incident": f"i{n}"}
            yield at * 1000, about["monitor"], about["alert"], json.dumps(entry)


def tune(session: Session, postgres: Postgres) -> None:
    days = 10 if session.short else 90
    postgres.sql(f"""
        create table waits as
        select at, 'q' || q as queue, 100 * random() + case when random() < 0.002 then 400 + 300 * random() else 0 end
               + case when q = 1 and at between now() - interval '5 days' and now() - interval '118 hours' then 900 else 0 end as seconds
        from generate_series(now() - interval '{days + 1} days', now(), interval '1 minute') at, generate_series(1, 5) q;
        create index on waits (at);
        analyze waits""")
    which = {"table": "waits", "time": "at", "by": ["queue"]}
    monitors = [
        {"name": "limit", "which": which, "what": {"measure": "max(seconds)", "window": "5m", "above": 300}, "every": "1m"},
        {"name": "anomaly", "which": which, "what": {"measure": "sum(seconds)", "per": "1h", "anomaly": "both", "sensitivity": "high"}, "every": "1h"},
    ]
    belfry = Belfry(session, "tune", {"db": postgres.source("tuner")}, monitors)
    for name in "limit", "anomaly":
        backtest = belfry.command("backtest", name, "--from", f"{days}d").seconds
        tuned = belfry.command("tune", name, "--from", f"{days}d", "--json")
        seconds, result = tuned.seconds, tuned.json()
        pages = f"{result['before']['pages']} pages to {(result['after'] or result['before'])['pages']}"
        session.report(f"`tune` of one {name} over {days} days", f"{seconds:.1f} s, {seconds / backtest:.2f} times a backtest; {pages}")
