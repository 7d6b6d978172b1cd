"""Stands in for PagerDuty's REST API, and for Slack's Web API and Socket Mode."""

import base64
import hashlib
import json
import queue
import socket
import struct
import threading
import time
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from rig.session import Session

WEBSOCKET_GUID = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
TEXT, PING, PONG = 1, 9, 10


class QuietHandler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def reply(self, body: dict) -> None:
        self.reply_bytes(200, json.dumps(body).encode())

    def reply_bytes(self, status: int, body: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments) -> None:
        pass


def serve(session: Session, handler: type[QuietHandler]) -> int:
    # The default of 5 would make connections that come side by side wait for seconds.
    ThreadingHTTPServer.request_queue_size = 128
    server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
    server.handle_error = lambda *arguments: None
    threading.Thread(target=server.serve_forever, daemon=True).start()
    session.cleanup.callback(server.shutdown)
    return server.server_port


def _now() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


class PagerDutyApi:
    """Has an incident for each key that `keys` gives. None names its key, which is the costly case."""

    def __init__(self, session: Session, keys: Callable[[], list[str]]) -> None:
        self.keys = keys
        self.requests: list[float] = []
        self.acknowledged_at: dict[str, str] = {}
        api = self

        class Handler(QuietHandler):
            def do_GET(self) -> None:
                api.requests.append(time.monotonic())
                address = urlsplit(self.path)
                self.reply(api.answer(address.path.split("/"), parse_qs(address.query)))

        self.url = f"http://127.0.0.1:{serve(session, Handler)}"

    def acknowledge(self, key: str) -> None:
        self.acknowledged_at[key] = _now()

    def answer(self, path: list[str], query: dict[str, list[str]]) -> dict:
        if path[-1] == "alerts":
            return {"alerts": [{"alert_key": path[-2], "status": "triggered"}], "more": False}
        keys = [key for key in self.keys() if key in query.get("incident_key", [key])]
        offset = int(query["offset"][0])
        return {"incidents": [self.incident(key) for key in keys[offset : offset + 100]], "more": offset + 100 < len(keys)}

    def incident(self, key: str) -> dict:
        changed = self.acknowledged_at.get(key, _now())
        answers = [{"at": changed, "acknowledger": {"type": "user_reference", "summary": "on-call"}}] * (key in self.acknowledged_at)
        return {
            "id": key, "status": "acknowledged" if answers else "triggered", "service": {"id": "PSERVICE"},
            "last_status_change_at": changed, "acknowledgements": answers, "alert_counts": {"all": 1, "resolved": 0},
        }


class Slack:
    def __init__(self, session: Session) -> None:
        self.calls: list[tuple[str, bytes]] = []
        self.frames: queue.Queue[bytes] = queue.Queue()
        self.socket: socket.socket | None = None
        slack = self

        class Handler(QuietHandler):
            def do_POST(self) -> None:
                slack.calls.append((self.path.rpartition("/")[2], self.rfile.read(int(self.headers["Content-Length"]))))
                self.reply({
                    "ok": True, "channel": "C1", "ts": "1.10", "team_id": "T1", "user": {"team_id": "T1", "name": "on-call"},
                    "url": f"ws://{slack.address}/link", "upload_url": f"http://{slack.address}/upload", "file_id": "F1",
                })

            def do_GET(self) -> None:
                digest = hashlib.sha1((self.headers["Sec-WebSocket-Key"] + WEBSOCKET_GUID).encode()).digest()
                self.send_response(101)
                for name, value in ("Upgrade", "websocket"), ("Connection", "Upgrade"), ("Sec-WebSocket-Accept", base64.b64encode(digest).decode()):
                    self.send_header(name, value)
                self.end_headers()
                slack.socket = self.connection
                slack.send(TEXT, b'{"type": "hello"}')
                # Belfry's frames are all short enough to have their length in the second byte.
                while head := self.rfile.read(6):
                    body = bytes(byte ^ head[2 + i % 4] for i, byte in enumerate(self.rfile.read(head[1] & 127)))
                    slack.send(PONG, body) if head[0] & 15 == PING else slack.frames.put(body)

        self.address = f"127.0.0.1:{serve(session, Handler)}"

    def send(self, kind: int, body: bytes) -> None:
        length = bytes([len(body)]) if len(body) < 126 else struct.pack("!BH", 126, len(body))
        self.socket.sendall(bytes([128 | kind]) + length + body)

    def buttons(self) -> list[dict]:
        """The first of each page."""
        posts = [json.loads(body) for method, body in self.calls if method == "chat.postMessage"]
        return [block["elements"][0] for post in posts for block in post["blocks"] if block["type"] == "actions"]

    def click(self, button: dict) -> float:
        """Seconds until the frame that acknowledges it."""
        payload = {
            "type": "block_actions", "user": {"id": "U1"}, "container": {"channel_id": "C1", "message_ts": "1.10"},
            "actions": [button | {"action_ts": f"{time.time():.6f}"}],
        }
        began = time.monotonic()
        self.send(TEXT, json.dumps({"type": "interactive", "envelope_id": str(began), "payload": payload}).encode())
        self.frames.get(timeout=30)
        return time.monotonic() - began
