"""Stands in for PagerDuty. It is bare, so that it is never what limits a sender."""

import asyncio
import json
import random
import re
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from rig.session import Session

LENGTH = re.compile(rb"(?i)content-length: *(\d+)")
REPLY = b'{"status":"success"}'


@dataclass(frozen=True)
class Arrival:
    at: float
    body: bytes

    @cached_property
    def event(self) -> dict:
        return json.loads(self.body)

    def scheduled(self, every: int) -> float:
        """The instant of the run behind this event. Its own timestamp is later, by the time that the query took."""
        return datetime.fromisoformat(self.event["payload"]["timestamp"]).timestamp() // every * every


def flaky(choose: random.Random) -> tuple[int, float]:
    """The status and delay of an answer from a receiver that fails 15% of requests."""
    return choose.choices([202, 500, 429], [85, 10, 5])[0], choose.uniform(0, 0.2)


class Receiver:
    def __init__(self, session: Session, behave: Callable[[], tuple[int, float]] = lambda: (202, 0)) -> None:
        """`behave` gives the status and the delay of each answer. Only what gets a 202 is kept."""
        self.behave = behave
        self.accepted: dict[str, list[Arrival]] = {}
        self.loop = asyncio.new_event_loop()
        server = self.loop.run_until_complete(self.loop.create_server(lambda: _Connection(self), "127.0.0.1", 0, backlog=4096))
        self.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        threading.Thread(target=self.loop.run_forever, daemon=True).start()
        session.cleanup.callback(self.loop.call_soon_threadsafe, self.loop.stop)

    def sent_to(self, path: str) -> list[Arrival]:
        return self.accepted.setdefault(path, [])


class _Connection(asyncio.Protocol):
    def __init__(self, receiver: Receiver) -> None:
        self.receiver, self.buffer = receiver, b""

    def connection_made(self, transport) -> None:
        self.transport = transport

    def data_received(self, data: bytes) -> None:
        self.buffer += data
        head, separator, body = self.buffer.partition(b"\r\n\r\n")
        if not separator or len(body) < int(LENGTH.search(head)[1]):
            return
        self.buffer = b""
        status, delay = self.receiver.behave()
        if status == 202:
            self.receiver.sent_to(head.split(b" ", 2)[1][1:].decode()).append(Arrival(time.time(), body))
        answer = b"HTTP/1.1 %d -\r\nContent-Length: %d\r\n\r\n%s" % (status, len(REPLY), REPLY)
        if delay:
            self.receiver.loop.call_later(delay, self.transport.write, answer)
        else:
            self.transport.write(answer)
