"""The commands that read a dbt manifest, and the time to decide many folds."""

import json
import random
from pathlib import Path

from rig.belfry import Belfry, java
from rig.session import Session
from rig.sizes import Sizes

PARENTS = 5


def manifest(models: int) -> str:
    """Each model has five parents, documented columns and its SQL, and every other one has two tests."""
    pick, nodes = random.Random(1), {}
    columns = {f"column_{n}": {"name": f"column_{n}", "description": "What it holds. " * 5, "meta": {}, "tags": []} for n in range(25)}
    config = {"enabled": True, "materialized": "table", "meta": {}, "tags": [], "severity": "ERROR"} | {f"setting_{n}": None for n in range(20)}
    sql = 'select "a", b, c from somewhere where x > 1 union all\n' * 40
    for n in range(models):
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


def prepare(session: Session, models: int) -> Belfry:
    file = session.write(f"models{models}/manifest.json", manifest(models))
    monitors = [
        {"name": f"m{n}", "which": {"table": f"marts.t{n}", "time": "ts"}, "what": {"freshness": "1h"}} for n in range(0, models, 10)
    ]
    return Belfry(session, f"models{models}", {"db": {"type": "duckdb", "lineage": {"dbt": str(file)}}}, monitors)


def run(session: Session) -> None:
    def seconds(belfry: Belfry, *arguments: str) -> float:
        return belfry.command(*arguments, java_options="-Xmx512m", highest_exit=0).seconds

    def manifest_of(belfry: Belfry) -> Path:
        return belfry.config.with_name("manifest.json")

    sizes = Sizes(session, "models, in a 512 MB heap", [100, 1_000, 10_000], lambda models: prepare(session, models))
    session.report("The manifests", " / ".join(f"{manifest_of(belfry).stat().st_size / 1e6:.0f} MB" for belfry in sizes.prepared))
    sizes.report("`lineage`", lambda belfry: seconds(belfry, "lineage", "marts.t50"))
    sizes.report("`import dbt`", lambda belfry: seconds(belfry, "import", "dbt", str(manifest_of(belfry)), "--who", "oncall"))
    session.report(*java("Folds.java", sizes.prepared[-1].config).strip().split("|"))
