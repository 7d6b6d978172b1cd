"""A headless Chromium, driven through chromedriver's HTTP interface."""

import base64
import json
import os
import shutil
import urllib.error
import urllib.request
from pathlib import Path

from rig.belfry import DIRECT, fetch
from rig.session import Session, free_port, wait_for

FLAGS = [
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
    "--disable-component-update", "--disable-sync", "--no-proxy-server", "--window-size=1280,900",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


class Browser:
    def __init__(self, session: Session) -> None:
        port = free_port()
        session.spawn("chromedriver", ["chromedriver", f"--port={port}"])
        self.base = f"http://127.0.0.1:{port}"
        wait_for("chromedriver", lambda: fetch(f"{self.base}/status"))
        options = {"binary": shutil.which("chromium"), "args": FLAGS + ["--no-sandbox"] * (os.getuid() == 0)}
        wanted = {"goog:chromeOptions": options, "timeouts": {"implicit": 30_000}}
        self.base += "/session/" + self.call("POST", "/session", {"capabilities": {"alwaysMatch": wanted}})["sessionId"]
        session.cleanup.callback(self.call, "DELETE", "")

    def call(self, method: str, path: str, body: object = None):
        request = urllib.request.Request(self.base + path, None if body is None else json.dumps(body).encode(), method=method)
        try:
            with DIRECT.open(request, timeout=90) as answer:
                return json.load(answer)["value"]
        except urllib.error.HTTPError as error:
            raise RuntimeError(json.load(error)["value"]["message"]) from None

    def open(self, url: str) -> None:
        self.call("POST", "/url", {"url": url})

    def url(self) -> str:
        return self.call("GET", "/url")

    def element(self, selector: str) -> str:
        """Waits for it, and gives its path."""
        found = self.call("POST", "/element", {"using": "css selector", "value": selector})
        return "/element/" + next(iter(found.values()))

    def text(self, selector: str) -> str:
        return self.call("GET", self.element(selector) + "/text")

    def click(self, selector: str) -> None:
        self.call("POST", self.element(selector) + "/click", {})

    def type(self, selector: str, text: str) -> None:
        self.call("POST", self.element(selector) + "/value", {"text": text})

    def forget_cookies(self) -> None:
        self.call("POST", "/goog/cdp/execute", {"cmd": "Network.clearBrowserCookies", "params": {}})

    def photograph(self, file: Path) -> None:
        file.write_bytes(base64.b64decode(self.call("GET", "/screenshot")))
