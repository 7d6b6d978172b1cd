"""Someone who uses the console and the API over HTTP."""

import gzip
import json
import time
import urllib.parse
import urllib.request
from collections import defaultdict

from rig.belfry import TOKEN, Belfry


class Visitor(urllib.request.HTTPRedirectHandler):
    """Times each request. What a form leads back to is a request of its own, so it follows no redirect."""

    def __init__(self, belfry: Belfry) -> None:
        self.address = belfry.address
        self.browser = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor(), self)
        self.times: dict[str, list[float]] = defaultdict(list)
        self.proof = ""

    def http_error_303(self, request, answer, *_):
        return answer

    def call(self, route: str, body: str | None = None, **parts: object) -> str:
        method, path = route.format(**parts).split()
        headers = {"Authorization": f"Bearer {TOKEN}", "Accept-Encoding": "gzip"}
        request = urllib.request.Request(f"http://{self.address}{path}", body and body.encode(), headers, method=method)
        began = time.perf_counter()
        with self.browser.open(request) as answer:
            text = answer.read()
        self.times[route].append(1000 * (time.perf_counter() - began))
        return (gzip.decompress(text) if answer.headers["Content-Encoding"] else text).decode()

    def page(self, path: str, **parts: object) -> str:
        return self.call(f"GET {path}", **parts)

    def form(self, path: str, **fields: object) -> None:
        self.call(f"POST {path}", urllib.parse.urlencode(fields | {"proof": self.proof}))

    def api(self, method: str, path: str, body: object = None, **parts: object):
        return json.loads(self.call(f"{method} /api/v1{path}", body and json.dumps(body), **parts))
