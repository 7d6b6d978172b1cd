"""A large dbt manifest, the time to decide many folds, and one stalled root with 30 tables behind it."""

import json
import os
import random
import subprocess
import time

from rig.belfry import ROOT, Belfry
from rig.postgres import Postgres
from rig.receiver import Receiver
from rig.session import Session, wait_for

MODELS = 10_000
PARENTS = 5


def manifest() -> str:
    """Each model has five parents, documented columns and its SQL, and every other one has two tests."""
    pick, nodes = random.Random(1), {}
    columns = {f"column_{n}": {"name": f"column_{n}", "description": "What it holds. " * 5, "meta": {}, "tags": []} for n in range(25)}
    config = {"enabled": True, "materialized": "table", "meta": {}, "tags": [], "severity": "ERROR"} | {f"setting_{n}": None for n in range(20)}
    sql = 'select "a", b, c from somewhere where x > 1 union all\n' * 40
    for n in range(MODELS):
        model = f"model.shop.t{n}"
        parents = sorted({n - 1, *pick.sample(range(n), min(n, PARENTS - 1))} - {-1})
        nodes[model] = {
            "unique_id": model, "resource_type": "model", "name": f"t{n}", "relation_name": f'"shop"."marts"."t{n}"',
            "config": config, "columns": columns, "raw_code": sql, "compiled_code": sql,
            "depends_on": {"nodes": [f"model.shop.t{parent}" for parent in parents]},
        }
        for kind in ("unique", "not_null") if n % 2 else ():
            nodes[f"test.shop.{kind}_{n}"] = {
                "unique_id": f"test.shop.{kind}_{n}", "resource_type": "test", "name": f"{kind}_{n}", "config": config,
                "attached_node": model, "depends_on": {"nodes": [model]}, "compiled_code": sql[:400],
                "test_metadata": {"name": kind, "kwargs": {"column_name": "id"}},
            }
    return json.dumps({"metadata": {"dbt_schema_version": "https://schemas.getdbt.com/dbt/manifest/v12.json"}, "nodes": nodes})


def large(session: Session) -> None:
    file = session.write("large/manifest.json", manifest())
    monitors = [
        {"name": f"m{n}", "which": {"table": f"marts.t{n}", "time": "ts"}, "what": {"freshness": "1h"}} for n in range(0, MODELS, 10)
    ]
    belfry = Belfry(session, "large", {"db": {"type": "duckdb", "lineage": {"dbt": str(file)}}}, monitors)
    size = f"{MODELS:,} models and {file.stat().st_size / 1e6:.0f} MB, in a 512 MB heap"
    for command in (["lineage", "marts.t5000"], ["import", "dbt", str(file), "--who", "oncall"]):
        before = sum(os.times()[2:4])
        seconds, _ = belfry.timed(*command, java_options="-Xmx512m", highest_exit=0)
        session.report(f"`belfry {command[0]}` on {size}", f"{seconds:.1f} s; {sum(os.times()[2:4]) - before:.1f} s of CPU")
    rig = ["java", "-Xmx512m", "-cp", f"{ROOT}/engine/target/lib/*", ROOT / "bench/rig/Folds.java", belfry.config]
    for line in subprocess.run(rig, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines():
        session.report(*line.split("|"))


def stalled(session: Session) -> None:
    postgres, receiver = Postgres(session), Receiver(session)
    names = ["origin", "mid", *(f"leaf{n}" for n in range(29))]
    postgres.sql("".join(f"create table {name} as select now() as ts;" for name in names))
    edges = "select 'origin', 'mid' union all select 'mid', 'leaf' || n from generate_series(0, 28) n"
    monitors = [{"name": name, "which": {"table": name, "time": "ts"}, "what": {"freshness": "1h"}, "every": "1s"} for name in names]
    belfry = Belfry(session, "stalled", {"db": postgres.source("stalled") | {"lineage": {"query": edges}}}, monitors, receiver.url)
    belfry.start().ready()
    wait_for("first evaluation", lambda: belfry.metrics()["belfry_evaluations_total"])
    postgres.sql("".join(f"update {name} set ts = now() - interval '2 hours';" for name in names))
    wait_for("a page", lambda: receiver.sent_to("stalled"))
    time.sleep(5 if session.short else 20)
    belfry.require_healthy()
    session.report("Pages when the root of 30 tables stalls", len({one.event["dedup_key"] for one in receiver.sent_to("stalled")}))


def run(session: Session) -> None:
    large(session)
    stalled(session)
