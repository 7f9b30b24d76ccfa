"""A phone's first visit in Chromium, at 1.6 Mbit/s and 150 ms."""

import shutil
import socket
import socketserver
import threading
import time
from contextlib import suppress
from typing import NamedTuple

from playwright.sync_api import sync_playwright

from benchmarks.clients import HOST

_LINE = {"offline": False, "latency": 150, "downloadThroughput": 200_000, "uploadThroughput": 93_750}
_FLAGS = ["--disable-background-networking", "--no-proxy-server", "--disable-gpu"]
_QUIET_SECONDS = 3


class Visit(NamedTuple):
    #: Seconds until the title shows, and until the last file has arrived.
    readable: float
    complete: float
    megabytes: float


class _Meter(socketserver.ThreadingTCPServer):
    """Passes connections on to a port, and counts the bytes that come back."""

    daemon_threads = True

    def __init__(self, port: int) -> None:
        super().__init__((HOST, 0), socketserver.BaseRequestHandler)
        self.port = port
        self.sizes: list[int] = []

    def finish_request(self, request: socket.socket, _address: object) -> None:  # type: ignore[override]
        with socket.create_connection((HOST, self.port)) as server:
            threading.Thread(target=_copy, args=(request, server, []), daemon=True).start()
            _copy(server, request, self.sizes)


def _copy(source: socket.socket, target: socket.socket, sizes: list[int]) -> None:
    with suppress(OSError):
        target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while data := source.recv(65_536):
            sizes.append(len(data))
            target.sendall(data)


def first_visit(port: int) -> Visit:
    path = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    with _Meter(port) as meter, sync_playwright() as playwright:
        threading.Thread(target=meter.serve_forever, daemon=True).start()
        browser = playwright.chromium.launch(executable_path=path, args=_FLAGS)
        page = browser.new_page(viewport={"width": 390, "height": 844}, is_mobile=True)
        tools = page.context.new_cdp_session(page)
        tools.send("Network.enable")
        tools.send("Network.emulateNetworkConditions", _LINE)
        asked = []
        ends = []
        page.on("request", lambda request: asked.append(request))
        page.on("requestfinished", lambda _: ends.append(time.perf_counter()))
        page.on("requestfailed", lambda _: ends.append(time.perf_counter()))
        start = time.perf_counter()
        page.goto(f"http://{HOST}:{meter.server_address[1]}", wait_until="commit")
        page.wait_for_function("document.querySelector('h1')", polling=50, timeout=120_000)
        readable = time.perf_counter() - start
        while len(ends) < len(asked) or time.perf_counter() - ends[-1] < _QUIET_SECONDS:
            page.wait_for_timeout(100)
        meter.shutdown()
    return Visit(readable, max(readable, ends[-1] - start), sum(meter.sizes) / 1e6)
