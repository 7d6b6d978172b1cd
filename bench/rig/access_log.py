"""A web server's access log, its rotation, and a Belfry that reads it."""

import gzip
import shutil
import time
from functools import lru_cache
from pathlib import Path

from rig.belfry import Belfry
from rig.session import Session

STATUSES = [200, 200, 200, 304, 200, 404, 200, 500]
AGENTS = [
    "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/120.0 Safari/537.36",
    "Mozilla/5.0 (iPhone; CPU iPhone OS 17_2 like Mac OS X) Mobile/15E148",
    "curl/8.4.0",
]
BY_STATUS = {
    "name": "by-status",
    "which": {"table": "access", "time": "time", "by": ["status"], "forget_after": "1m"},
    "what": {"measure": "count(*)", "window": "1m", "above": 10**9},
    "every": "1s",
}


def belfry_on(session: Session, name: str, log: Path, monitor: dict, **more) -> Belfry:
    source = {"type": "duckdb", "tables": {"access": {"path": str(log), "format": "combined"}}}
    return Belfry(session, name, {"logs": source}, [monitor], **more)


@lru_cache(maxsize=1)
def stamp(second: int) -> str:
    return time.strftime("%d/%b/%Y:%H:%M:%S +0000", time.gmtime(second))


def line(number: int, at: float, status: int | None = None) -> str:
    """Its `bytes` is its number."""
    request = f"GET /api/items/{number * 7919 % 9973} HTTP/1.1"
    return f'192.0.2.{number % 251} - - [{stamp(int(at))}] "{request}" {status or STATUSES[number % 8]} {number} "https://example.com/" "{AGENTS[number % 3]}"\n'


def rotate(log: Path, by_renaming: bool) -> None:
    """As logrotate with `rotate 2` and `delaycompress`, by renaming or by `copytruncate`."""
    first, second = Path(f"{log}.1"), Path(f"{log}.2.gz")
    second.unlink(missing_ok=True)
    if first.exists():
        second.write_bytes(gzip.compress(first.read_bytes(), compresslevel=1))
        first.unlink()
    if by_renaming:
        log.rename(first)
    else:
        shutil.copyfile(log, first)
    log.write_text("")
