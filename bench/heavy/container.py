"""The image's file system, built from the Dockerfile's last stage without Docker, and run as Docker would run it.

Debian with its own JRE stands in for the base image, and the archive for the first stage. It needs root and bubblewrap.
"""

import json
import os
import shlex
import signal
import subprocess
import tarfile
from pathlib import Path

from rig import debian
from rig.belfry import ROOT, package
from rig.session import Session, happens, wait_for

CONFIG = {
    "state": "/var/lib/belfry",
    "rules": "/tmp/current",
    "web": {"listen": "0.0.0.0:8470"},
    "operators": ["log"],
    "sources": {"files": {"type": "duckdb"}},
    "destinations": {"log": {"type": "log"}},
}
RULES = "monitors: [{name: %s, which: {query: select 1 as n}, what: {sql: n = 1}, who: [log]}]"
PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"


def last_stage() -> dict[str, str]:
    """Each instruction's arguments. None comes twice."""
    stage = (ROOT / "deploy/Dockerfile").read_text().replace("\\\n", "").rpartition("\nFROM ")[2]
    return dict(line.split(" ", 1) for line in stage.splitlines()[1:] if line and not line.startswith("#"))


def build(session: Session, stage: dict[str, str]) -> Path:
    root = debian.bootstrap(session.folder / "root")
    copied = root / stage["COPY"].split()[-1].lstrip("/")
    copied.mkdir()
    subprocess.run(["tar", "-xzf", package("belfry-*.tar.gz"), "-C", copied, "--strip-components", "1"], check=True)
    subprocess.run(
        ["bwrap", "--bind", root, "/", "--proc", "/proc", "--dev", "/dev", "--unshare-pid", "sh", "-c", stage["RUN"]],
        env={"PATH": PATH}, check=True, capture_output=True,
    )
    return root


def pack_rules(session: Session, name: str) -> None:
    """As the Kubernetes recipe does, with the rule in a team's folder."""
    rule = session.write("rules/ads/nightly/rule.yaml", RULES % name)
    with tarfile.open(session.folder / "config/draft", "w:gz") as archive:
        archive.add(rule.parents[2], ".")
    (session.folder / "config/draft").replace(session.folder / "config/rules.tar.gz")


def run(session: Session) -> None:
    stage = last_stage()
    root = build(session, stage)
    user, group = stage["USER"].split(":")
    environment = {"PATH": PATH} | dict(pair.split("=", 1) for pair in shlex.split(stage["ENV"]))
    as_user = ["setpriv", "--reuid", user, "--regid", group, "--clear-groups", "--no-new-privs"]
    config = session.write("config/belfry.yaml", json.dumps(CONFIG)).parent
    (root / "etc/belfry").mkdir(exist_ok=True)
    pack_rules(session, "first")
    unpack = [*as_user, "/opt/belfry/bin/unpack-rules", "/etc/belfry/rules.tar.gz", "/tmp"]

    # The root is read-only but for the volumes, and the network is a loopback of its own.
    volumes = [part for volume in stage["VOLUME"].split() for part in ("--bind", root / volume[1:], volume)]
    sandbox = ["bwrap", "--ro-bind", root, "/", *volumes, "--ro-bind", config, "/etc/belfry", "--proc", "/proc", "--dev", "/dev",
               "--unshare-net", "--unshare-pid", "--die-with-parent", "--as-pid-1"]
    subprocess.run([*sandbox, *unpack], env=environment, check=True)
    session.spawn("sidecar", [*sandbox, *unpack, "--follow"], env=environment)
    container = session.spawn("container", [*sandbox, *as_user, *json.loads(stage["ENTRYPOINT"]), *json.loads(stage["CMD"])], env=environment)
    children = Path(f"/proc/{container.pid}/task/{container.pid}/children")
    wait_for("entry point", children.read_text)
    pid = children.read_text().strip()

    def is_healthy() -> bool:
        check = json.loads(stage["HEALTHCHECK"].partition("CMD")[2])
        inside = ["nsenter", "--target", pid, "--net", "--mount", "--pid", "--root", *as_user, *check]
        return subprocess.run(inside, env=environment, capture_output=True).returncode == 0

    def logged(words: str) -> bool:
        return any(words in line and json.loads(line) for line in (session.folder / "container.log").read_text().splitlines())

    session.require("The rule in a subfolder alerts, in a JSON log", happens(lambda: logged("first"), 120))
    session.require("The health check passes", is_healthy())
    session.require(f"It runs as user {user}", Path(f"/proc/{pid}").stat().st_uid == int(user))
    pack_rules(session, "second")
    session.require("A changed archive of rules comes into force", happens(lambda: logged("second"), 60))
    os.kill(int(pid), signal.SIGTERM)
    session.require("As process 1, it exits with 0 on SIGTERM", container.wait(60) == 0)
