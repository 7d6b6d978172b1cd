"""Tables on a real S3 server, S3Proxy, which checks signatures. A relay in between counts the requests."""

import gzip
import http.client
import json
import subprocess
import time
from collections import Counter
from datetime import datetime, timedelta, timezone
from pathlib import Path

from rig.belfry import ROOT, Belfry
from rig.receiver import Receiver
from rig.services import QuietHandler, serve
from rig.session import Session, free_port, wait_for

SERVER = "org.gaul:s3proxy:4.1.0:jar:jar-with-dependencies"
KEY, SECRET = "benchmark", "only-for-this-s3-server"
# More than one page of a listing.
OBJECTS_TODAY = 1_100
OLD_DAYS = 60


def start_server(session: Session) -> int:
    copy = ["mvn", "-B", "-q", "-N", "dependency:copy", f"-Dartifact={SERVER}", f"-DoutputDirectory={session.folder}"]
    subprocess.run(copy, cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
    port = free_port()
    settings = {
        "s3proxy.endpoint": f"http://127.0.0.1:{port}",
        "s3proxy.authorization": "aws-v4",
        "s3proxy.identity": KEY,
        "s3proxy.credential": SECRET,
        "s3proxy.metrics.enabled": "false",
        "jclouds.provider": "filesystem-nio2",
        "jclouds.identity": "unused",
        "jclouds.credential": "unused",
        "jclouds.filesystem.basedir": session.folder / "buckets",
    }
    properties = session.write("s3.properties", "".join(f"{name}={value}\n" for name, value in settings.items()))
    session.spawn("s3", ["java", "-XX:TieredStopAtLevel=1", "-jar", next(session.folder.glob("s3proxy*.jar")), "--properties", properties])

    def listens() -> bool:
        try:
            http.client.HTTPConnection("127.0.0.1", port).connect()
            return True
        except OSError:
            return False

    wait_for("S3Proxy", listens)
    return port


def start_relay(session: Session, port: int, paths: list[str]) -> str:
    class Relay(QuietHandler):
        def do_GET(self) -> None:
            paths.append(self.path)
            server = http.client.HTTPConnection("127.0.0.1", port)
            server.request("GET", self.path, headers=dict(self.headers))
            answer = server.getresponse()
            self.reply_bytes(answer.status, answer.read())

    return f"http://127.0.0.1:{serve(session, Relay)}"


def put(bucket: Path, at: datetime, name: str, level: str = "INFO") -> None:
    path = bucket / f"events/service=api/{at:%Y/%m/%d}/{name}.json.gz"
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = bucket.parent.with_name("draft")
    draft.write_bytes(gzip.compress(json.dumps({"ts": at.isoformat(), "level": level}).encode()))
    draft.replace(path)


def run(session: Session) -> None:
    bucket, now, requests = session.folder / "buckets/logs", datetime.now(timezone.utc), []
    for number in range(OBJECTS_TODAY):
        put(bucket, now - timedelta(minutes=1), f"part {number}")
    for age in range(20, 20 + OLD_DAYS):
        put(bucket, now - timedelta(days=age), "old")
    endpoint = start_relay(session, start_server(session), requests)
    source = {
        "type": "duckdb",
        "timeout": "5m",
        "tables": {"events": "s3://logs/events/**/*.json.gz"},
        "s3": {"endpoint": endpoint, "access_key_id": KEY, "secret_access_key": SECRET},
    }
    which = {"table": "events", "time": "ts", "by": ["service"]}
    monitors = [
        {"name": "rows", "which": which, "what": {"measure": "count(*)", "window": "1h", "above": 10**6}, "every": "2s"},
        {"name": "errors", "which": which, "what": {"sql": "level = 'ERROR'", "window": "1h"}, "every": "2s"},
    ]
    receiver = Receiver(session)
    belfry = Belfry(session, "events", {"lake": source}, monitors, receiver.url)

    def fetched() -> Counter:
        return Counter(path for path in requests if "?" not in path)

    evaluation = belfry.command("eval", "--json")
    session.report(f"`eval` over {OBJECTS_TODAY:,} small objects", f"{evaluation.seconds:.1f} s; {len(requests) - fetched().total()} listing requests")
    counts = [(row["key"], row["value"]) for row in evaluation.json() if row["monitor"] == "rows"]
    session.require_none("Wrong counts", [] if counts == [({"service": "api"}, OBJECTS_TODAY)] else [counts])

    requests.clear()
    belfry.start().evaluated().kill()
    belfry.start().ready()
    put(bucket, datetime.now(timezone.utc), "new", "ERROR")
    began = time.monotonic()
    wait_for("a page", lambda: receiver.sent_to("events"))
    session.report("From a new object to its page, every 2 s", f"{time.monotonic() - began:.1f} s")
    session.require_none("Objects that the daemon fetched twice, through a kill", [path for path, times in fetched().items() if times > 1])
    session.require_none("Objects fetched from date folders outside the window", [path for path in fetched() if "old" in path])

    wrong = source | {"s3": source["s3"] | {"secret_access_key": "not-the-right-secret"}}
    refused = Belfry(session, "refused", {"lake": wrong}, monitors[:1]).command("eval", highest_exit=3).printed
    session.require_none("Refused signatures that gave no error", [] if "cannot list" in refused else [refused])
