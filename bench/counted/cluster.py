"""Three daemons on one PostgreSQL go through a kill, a pause, a rolling restart and a restart of the database."""

import signal
import time

from rig.belfry import Belfry
from rig.csv_incidents import CsvIncidents
from rig.postgres import Postgres
from rig.receiver import Receiver
from rig.session import Session


def run(session: Session) -> None:
    postgres = Postgres(session, fsync="on")
    incidents = CsvIncidents(session, Receiver(session), seed=3)
    nodes = [incidents.node(f"node{n}", state=postgres.state()).start() for n in range(3)]
    for node in nodes:
        node.ready()
    incidents.start()

    def busiest() -> Belfry:
        before = [node.evaluations() for node in nodes]
        time.sleep(3)
        return max(nodes, key=lambda node: node.evaluations() - before[nodes.index(node)])

    def kill() -> None:
        node = busiest()
        node.kill()
        time.sleep(20)
        node.start().ready()

    def pause() -> None:
        node = busiest()
        node.process.send_signal(signal.SIGSTOP)
        time.sleep(15 if session.short else 30)
        node.process.send_signal(signal.SIGCONT)

    def roll() -> None:
        for node in nodes:
            node.process.terminate()
            node.process.wait()
            node.start().ready()

    def restart_postgres() -> None:
        postgres.stop()
        time.sleep(2)
        postgres.start()

    spans = []
    for title, fault in ("kill -9 of a node", kill), ("a paused node", pause), ("a rolling restart", roll), ("a restart of PostgreSQL", restart_postgres):
        for _ in range(1 if session.short else 3):
            began = time.time()
            fault()
            time.sleep(10)
            spans.append((title, began, time.time()))

    incidents.finish()
    waits = {one.began: one.seconds_to_page() for one in incidents.ledger.troubles if one.subject.monitor == "failed" and one.got("trigger")}
    for title in dict.fromkeys(span[0] for span in spans):
        during = [wait for at, wait in waits.items() if any(name == title and start <= at < end for name, start, end in spans)]
        session.report(f"Longest wait from a row to its page, through {title}", f"{max(during):.1f} s")
