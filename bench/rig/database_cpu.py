"""What each contender costs the database in a cycle of its schedule."""

import time

from rig.postgres import Postgres
from rig.session import Session

EVERY = 10


def per_cycle(session: Session, postgres: Postgres, cycles: int = 6) -> dict[str, float]:
    """Milliseconds by user. An exporter's first cycle comes one interval after its start, and is left out."""
    cycles = 2 if session.short else cycles
    time.sleep(1.8 * EVERY)
    return {user: used / cycles for user, used in postgres.cpu_ms(cycles * EVERY).items()}


def compare(own: float, other: float, name: str) -> str:
    ratio = f"{other / own:.1f}x less" if own < other else f"{own / other:.2f}x more"
    return f"Belfry {own:,.1f} ms, {name} {other:,.1f} ms: {ratio}"
