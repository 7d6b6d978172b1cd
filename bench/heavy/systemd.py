"""The Debian package under a real systemd, in a virtual machine. BELFRY_OLD_DEB names a package to upgrade from."""

import json
import os
import shutil
import time
from pathlib import Path

from rig import debian
from rig.belfry import package
from rig.debian import Guest
from rig.session import Session

CONFIG = {
    "state": "/var/lib/belfry",
    "operators": ["pager"],
    "sources": {"files": {"type": "duckdb", "tables": {"queues": "/srv/queues.csv"}, "timeout": "10m"}},
    "destinations": {"pager": {"type": "pagerduty", "routing_key": "${ROUTING_KEY}", "url": "http://127.0.0.1:8080/"}},
}
RULES = "monitors: [{name: deep, which: {table: queues}, what: {measure: max(depth), above: 10}, every: 30s, who: [pager]}]"

# Stands in for PagerDuty: systemd starts it for each request.
RECEIVER = r"""#!/bin/sh
while read -r name value && [ -n "$value" ]; do
    [ "$name" = Content-Length: ] && length=${value%?}
done
{ head -c "$length"; echo; } >>/srv/pages
printf 'HTTP/1.1 202 Accepted\r\nContent-Length: 2\r\nConnection: close\r\n\r\n{}'
"""


def prepare(root: Path) -> None:
    new = package("belfry_*.deb")
    files = {
        "belfry.yaml": json.dumps(CONFIG),
        "changed.yaml": json.dumps(CONFIG | {"web": {"listen": "127.0.0.1:8471"}}),
        "deep.yaml": RULES,
        "queues.csv": "depth\n50\n",
        "pages": "",
        "receiver": RECEIVER,
    }
    for name, text in files.items():
        (root / "srv" / name).write_text(text)
    shutil.copy(new, root / "srv/new.deb")
    shutil.copy(os.environ.get("BELFRY_OLD_DEB", new), root / "srv/old.deb")
    debian.install_unit(root, "receiver.socket", "[Socket]\nListenStream=127.0.0.1:8080\nAccept=yes\n")
    debian.install_unit(root, "receiver@.service", "[Service]\nExecStart=/bin/sh /srv/receiver\nStandardInput=socket\n")
    # Emulated, a start takes minutes.
    (root / "etc/systemd/system.conf").write_text("[Manager]\nDefaultTimeoutStartSec=30min\n")


def show(guest: Guest, name: str) -> str:
    return guest.run(f"systemctl show belfry --value -p {name}")


def events(guest: Guest) -> list[tuple[str, str]]:
    return [(event["event_action"], event["dedup_key"]) for event in map(json.loads, guest.run("cat /srv/pages").splitlines())]


def require(session: Session, guest: Guest, measure: str, holds, seconds: float = 900) -> None:
    deadline = time.monotonic() + seconds
    while not holds():
        if time.monotonic() > deadline:
            raise TimeoutError(f"{measure}:\n{guest.run('journalctl -u belfry -n 40')}")
        time.sleep(10)
    session.report(measure, "yes")


def is_ready_anew(guest: Guest, former_pid: str) -> bool:
    return show(guest, "MainPID") not in ("0", former_pid) and show(guest, "ActiveState") == "active"


def install(session: Session, guest: Guest) -> None:
    session.report("systemd", guest.run("systemctl --version | head -n 1"))
    guest.run("dpkg -i /srv/old.deb")
    require(session, guest, "Installed", lambda: "install ok installed" in guest.run("dpkg -s belfry"), 0)


def start(session: Session, guest: Guest) -> None:
    guest.run(
        "cp /srv/belfry.yaml /etc/belfry; cp /srv/deep.yaml /etc/belfry/rules;"
        f" printf 'ROUTING_KEY={'k' * 32}\\nBELFRY_JAVA_OPTS=-XX:TieredStopAtLevel=1\\n' >>/etc/belfry/environment;"
        " systemctl enable --now belfry"
    )
    require(session, guest, "Started, and told systemd that it is ready", lambda: is_ready_anew(guest, ""), 0)
    require(session, guest, "Paged", lambda: events(guest))


def upgrade(session: Session, guest: Guest) -> None:
    pid = show(guest, "MainPID")
    guest.run("dpkg -i /srv/new.deb")
    require(session, guest, "Restarted by an upgrade", lambda: is_ready_anew(guest, pid))
    require(session, guest, "Warmed up", lambda: guest.run("find /usr/lib/belfry -name belfry.jsa -size +0"), 0)


def reload(session: Session, guest: Guest) -> None:
    pid = show(guest, "MainPID")
    said = guest.run("cp /srv/changed.yaml /etc/belfry/belfry.yaml; systemctl reload belfry")
    if said:
        raise RuntimeError(said)
    listens = lambda: guest.run(f"grep ':{8471:X} ' /proc/net/tcp /proc/net/tcp6")
    require(session, guest, "Reloaded in the same process", lambda: listens() and show(guest, "MainPID") == pid)


def hang(session: Session, guest: Guest) -> None:
    pid, first_sign = show(guest, "MainPID"), show(guest, "WatchdogTimestampMonotonic")
    require(session, guest, "Feeds the watchdog", lambda: show(guest, "WatchdogTimestampMonotonic") != first_sign and show(guest, "MainPID") == pid)
    guest.run(f"kill -STOP {pid}")
    require(session, guest, "Restarted by the watchdog once it hangs", lambda: is_ready_anew(guest, pid) and guest.run("journalctl -u belfry | grep 'Watchdog timeout'"))


def kill(session: Session, guest: Guest) -> None:
    pid = show(guest, "MainPID")
    guest.run(f"kill -KILL {pid}")
    require(session, guest, "Restarted after a kill", lambda: is_ready_anew(guest, pid))


def finish(session: Session, guest: Guest) -> None:
    guest.run("printf 'depth\\n1\\n' >/srv/queues.csv")
    require(session, guest, "Resolved", lambda: len(events(guest)) > 1)
    sent = events(guest)
    require(session, guest, "One page and its resolve, through all of that", lambda: sent == [("trigger", sent[0][1]), ("resolve", sent[0][1])], 0)
    guest.run("systemctl stop belfry")
    require(session, guest, "Stopped cleanly", lambda: show(guest, "Result") == "success", 0)
    guest.run("dpkg -r belfry")
    require(session, guest, "Removed, with its state kept", lambda: guest.run("test ! -e /usr/lib/belfry && ls /var/lib/belfry"), 0)


STEPS = [install, start, upgrade, reload, hang, kill, finish]


def run(session: Session) -> None:
    root = debian.bootable(session.folder / "root")
    prepare(root)
    guest = debian.boot(session, root)
    for step in STEPS:
        step(session, guest)
