"""Every page, form and API call, while 100, 1,000 and 10,000 monitors run every 10 s with 90 days of history for each key."""

import hashlib
import json
import random
import re
import sqlite3
import statistics
import time
import uuid
import zlib
from collections import defaultdict
from collections.abc import Iterator

from rig.belfry import TOKEN, Belfry, pagerduty
from rig.receiver import Receiver
from rig.session import Session, wait_for
from rig.shards import KEYS_EACH, monitor
from rig.visitor import Visitor

SIZES = [100, 1_000, 10_000]
# Half of the monitors measure the duration, so two slow shards make as many open alerts as there are monitors.
SLOW_SHARDS = 2
TABLES = """
    create table runs as
    select 't' || n // 20 as tenant, 'j' || n % 20 as job, 's' || shard as shard,
           now() - interval 1 hour as finished_at, if(shard < {slow}, 5000, 100) as duration_s
    from range({monitors}) monitors(n), range({keys}) shards(shard);
    create table loads as
    select 't' || n // 20 as tenant, 'j' || n % 20 as job, now() - to_days(day::int) as finished_at
    from range({monitors} // 20) pipelines(n), range(120) days(day) where hash(n, day) % 100 > 0;
    create table queries as
    select 'WH' || n % 5 as warehouse_name, 'ROLE' || n % 4 as role_name, 'user' || n % 50 as user_name,
           now() - to_seconds((hash(n) % 600000)::int) as start_time, start_time + interval 5 second as end_time
    from range({monitors} * 10) queries(n);
    create schema raw;"""
# There is a watched table for every ten monitors. Each is built on the one with half its number.
LINEAGE = "select 'raw.t' || n // 2 as upstream, 'raw.t' || n as downstream from range(1, {tables}) tables(n)"
WATCH = {"name": "warehouse", "which": {"tables": ["raw.*"]}, "what": {"watch": ["freshness", "volume", "schema"]}, "every": "1h"}
COST_REPORT = {"name": "costs", "cron": "0 8 1 1 *", "window": "7d", "cost": {"table": "queries"}, "who": ["log"]}
LOADS = {"table": "loads", "time": "finished_at", "by": ["tenant", "job"]}
DAILY = [
    {"name": "slo", "which": LOADS, "what": {"slo": {"freshness": "25h", "objective": "95%"}}, "every": "1h"},
    {"name": "volume", "which": LOADS, "what": {"measure": "count(*)", "per": "1d", "baseline": "28d"}, "every": "1h"},
]
TUNED = {"name": "volume-limit", "which": LOADS, "what": {"measure": "count(*)", "window": "1d", "below": 1}, "every": "1d"}
REJECTED = [monitor(1) | {"name": f"rejected{n}", "who": ["rejecting"]} for n in range(20)]
TRIAL = json.dumps({"monitors": [DAILY[1] | {"name": "trial", "every": "1d", "who": ["oncall"]}]})
# Seconds of age and of step, as the daemon thins them.
TIERS = [(90 * 86400, 43200), (7 * 86400, 3600), (86400, 1800), (7200, 120), (600, 10), (0, 1)]


def history(monitors: int) -> Iterator[tuple]:
    """Rows of the state's `results`, since nobody can wait 90 days for them."""
    now = int(time.time())
    ages = [age for (oldest, step), (newest, _) in zip(TIERS, TIERS[1:]) for age in range(oldest, newest, -step)]
    points = [[now - age, round(random.uniform(50, 500), 1), None, 600.0, False, None, None] for age in ages]
    packer = zlib.compressobj()
    head = packer.compress(json.dumps({"points": points})[:-1].encode() + b",") + packer.flush(zlib.Z_SYNC_FLUSH)
    for n in range(monitors):
        for shard in range(KEYS_EACH):
            parts = "".join(f"{len(part)}:{part}" for part in (f"m{n}", "db", "shard", f"s{shard}"))
            alert = uuid.UUID(bytes=hashlib.md5(parts.encode()).digest(), version=3).hex[:20]
            tail = json.dumps({"id": alert, "monitor": f"m{n}", "source": "db", "key": {"shard": f"s{shard}"}})[1:]
            rest = packer.copy()
            yield alert, f"m{n}", f"shard=s{shard} db", now * 1000, head + rest.compress(tail.encode()) + rest.flush()


def started(session: Session, size: int) -> Belfry:
    tables = TABLES.format(monitors=size, keys=KEYS_EACH, slow=SLOW_SHARDS)
    tables += "".join(f"create table raw.t{n} as select 1 as id;" for n in range(size // 10))
    lineage = {"query": LINEAGE.format(tables=size // 10)}
    sources = {"db": {"type": "duckdb", "init": str(session.write(f"{size}.sql", tables)), "lineage": lineage}}
    taking, rejecting = Receiver(session), Receiver(session, lambda: (400, 0))
    destinations = {
        name: pagerduty(f"{receiver.url}/{name}")
        for name, receiver in {"oncall": taking, "ops": taking, "rejecting": rejecting}.items()
    } | {"log": {"type": "log"}}
    session.write(f"{size}/rules/report.yaml", json.dumps({"reports": [COST_REPORT]}))
    Belfry(session, str(size), sources, DAILY, destinations=destinations).start().ready().kill()
    state = sqlite3.connect(next(session.folder.glob(f"{size}/state/*.db")))
    with state:
        state.executemany("insert into results (id, owner, label, changed_at, body) values (?, ?, ?, ?, ?)", history(size))
    state.close()
    belfry = Belfry(session, str(size), sources, [*DAILY, WATCH, TUNED, *REJECTED, *map(monitor, range(size))], destinations=destinations)
    belfry.start("-Xmx512m").evaluated(2 * size + 1)
    wait_for("an empty outbox", lambda: belfry.metrics().get("belfry_outbox_queued") == 0, 300)
    return belfry


def tour(visitor: Visitor, turn: int) -> None:
    """Each turn acts on alerts that no earlier one has touched."""
    name, other = f"m{4 * turn + 1}", f"m{4 * turn + 2}"
    visitor.page("/login")
    visitor.form("/login", token=TOKEN)
    visitor.proof = re.search(r'name="proof" value="(.+?)"', visitor.page("/"))[1]
    if turn == 0:
        for daily in DAILY:
            visitor.form("/read-history", monitor=daily["name"])
        visitor.form("/read-cost", source="db")
    for path in ["/?q=shard%3Ds1", "/?page=99999", "/monitors", "/monitors?q=m9", "/monitors?page=99999"]:
        visitor.page(path)
    alert = re.search(rf"{name}/alerts/(\w+)", visitor.page("/monitors/{name}?span=90d", name=name))[1]
    visitor.page("/monitors/{name}/alerts/{id}?span=90d", name=name, id=alert)
    for path in ["/slo?span=90d", "/volume", "/cost", "/own-cost", "/silences", "/deliveries", "/deliveries?status=failed", "/try"]:
        visitor.page(path)
    for path in ["/try?monitor={name}", "/coverage", "/table?source=db&name=raw.t1", "/monitors/warehouse", "/review", "/audit"]:
        visitor.page(path, name=name)
    for path in ["/assets/console.css", "/healthz", "/readyz", "/metrics", "/api/v1/openapi.yaml"]:
        visitor.page(path)
    for path in ["/status", "/alerts", "/alerts?key=shard%3Ds1", "/alerts?monitor={name}", "/monitors/{name}/why", "/deliveries", "/login-link"]:
        visitor.api("GET", path, name=name)
    for path in ["/coverage", "/review", "/marks?monitor={name}", "/audit", "/teams", "/me"]:
        visitor.api("GET", path, name=name)

    visitor.form("/check", yaml=TRIAL)
    visitor.form("/backtest", yaml=TRIAL, span="7d")
    visitor.form("/tune", monitor="volume-limit")
    visitor.form("/acknowledge", monitor=name, alert=alert, author="bench")
    visitor.api("POST", "/acknowledgements", {"monitor": other, "author": "bench"})
    visitor.form("/mark", monitor=name, alert=alert, author="bench", mark="real")
    visitor.api("POST", "/marks", {"monitor": other, "author": "bench", "mark": "real"})
    visitor.form("/silence-matches", monitor="m*")
    silence = {"for": "1h", "author": "bench", "reason": "timing"}
    visitor.form("/silence", monitor=name, alert=alert, **silence)
    visitor.api("POST", "/silences", silence | {"monitor": other})
    first, second = visitor.api("GET", "/silences")
    visitor.form("/end-silence", id=first["id"])
    visitor.api("DELETE", "/silences/{id}", id=second["id"])
    visitor.form("/forget", monitor=name, alert=alert, author="bench")
    visitor.api("POST", "/forgotten-keys", {"monitor": other, "key": {"shard": "s0"}, "author": "bench"})

    rejected = [delivery["id"] for delivery in visitor.api("GET", "/deliveries?status=failed")]
    visitor.form("/dismiss", id=rejected[0])
    visitor.api("POST", "/deliveries/{id}/dismiss", id=rejected[1])
    visitor.form("/retry", id=rejected[2])
    visitor.api("POST", "/deliveries/{id}/retry", id=rejected[3])
    visitor.api("POST", "/deliveries/retry")
    visitor.form("/retry-all")
    visitor.form("/logout")


def run(session: Session) -> None:
    sizes = SIZES[:2] if session.short else SIZES
    times, figures = [], defaultdict(list)
    for size in sizes:
        belfry = started(session, size)
        visitor, samples = Visitor(belfry), [belfry.metrics()]
        for turn in range(3 if session.short else 15):
            tour(visitor, turn)
            time.sleep(1)
            wait_for("an empty outbox", lambda: belfry.metrics()["belfry_outbox_queued"] == 0)
            samples.append(belfry.metrics())
        belfry.require_healthy()
        belfry.kill()
        times.append(visitor.times)
        figures["Monitors"].append(f"{size:,}")
        figures["Open alerts"].append(f"{samples[0]['belfry_alerts']:,.0f}")
        figures["Missed runs"].append(f"{samples[-1]['belfry_missed_runs_total'] - samples[0]['belfry_missed_runs_total']:.0f}")
        figures["Longest round, in seconds"].append(f"{max(sample['belfry_evaluation_delay_seconds'] for sample in samples):.1f}")
    for measure, values in figures.items():
        session.report(measure, " / ".join(values))
    for route in times[0]:
        medians = " / ".join(f"{statistics.median(each[route]):.0f}" for each in times)
        firsts = " / ".join(f"{each[route][0]:.0f}" for each in times)
        session.report(f"`{route}`", f"median {medians} ms, the first {firsts} ms")
