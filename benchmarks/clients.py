"""Servers on loopback, and clients that speak to them as a browser does, without the cost of drawing."""

import asyncio
import http.client
import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

HOST = "127.0.0.1"


@contextmanager
def serving(*arguments: object, **variables: str) -> Iterator[tuple[int, int]]:
    """Run `python -m ARGUMENTS PORT`. Gives the port and the process id, once it listens."""
    with socket.create_server((HOST, 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", *map(str, arguments), str(port)]
    server = subprocess.Popen(command, env=os.environ | variables, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        while not _listens(port):
            if server.poll() is not None:
                raise RuntimeError(f"{' '.join(command)} did not start.")
            time.sleep(0.02)
        yield port, server.pid
    finally:
        server.kill()
        server.wait()


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


@dataclass
class Tab:
    """One page of Contest."""

    connection: Any
    page: str
    query: str = ""
    elements: list[Any] = field(default_factory=list)
    #: The seconds after which each arrived.
    waits: list[float] = field(default_factory=list)

    @staticmethod
    async def open(port: int, visitor: str, page: str, query: str = "") -> "Tab":
        cookie = {"Cookie": f"contest_visitor={visitor}"}
        address = f"ws://{HOST}:{port}/_stcore/stream"
        tab = Tab(await connect(address, additional_headers=cookie, proxy=None, open_timeout=120), page, query)
        await tab.run()
        return tab

    async def run(self, **typed: str) -> float:
        """Type into the boxes with these keys. Gives the seconds until the whole page has arrived."""
        request = BackMsg()
        request.rerun_script.page_name = self.page
        request.rerun_script.query_string = self.query
        for key, text in typed.items():
            box = next(e.text_input.id for e in self.elements if f"-{key}#" in e.text_input.id)
            request.rerun_script.widget_states.widgets.add(id=box, string_value=text)
        start = time.perf_counter()
        self.elements = []
        self.waits = []
        await self.connection.send(request.SerializeToString())
        while not (message := ForwardMsg.FromString(await self.connection.recv())).HasField("script_finished"):
            self.elements.append(message.delta.new_element)
            self.waits.append(time.perf_counter() - start)
        return time.perf_counter() - start

    def wait_for(self, text: str) -> float:
        return next(wait for element, wait in zip(self.elements, self.waits, strict=True) if text in element.html.body)

    @property
    def text(self) -> str:
        return " ".join(element.html.body for element in self.elements)

    @property
    def has_chart(self) -> bool:
        """The scale that shows the score."""
        return 'class="track scale"' in self.text


class Dashboard:
    """One page of a Dash app. A change sets off each callback that has it as an input."""

    _SENDERS = ThreadPoolExecutor(256)

    def __init__(self, port: int) -> None:
        self.port = port
        self.values = dict(_properties(self._ask("/_dash-layout")))
        self.callbacks = [c for c in self._ask("/_dash-dependencies") if not c.get("clientside_function")]

    def _ask(self, path: str, body: object = None) -> Any:
        connection = http.client.HTTPConnection(HOST, self.port, timeout=600)
        content = None if body is None else json.dumps(body)
        connection.request("POST" if content else "GET", path, content, {"Content-Type": "application/json"})
        response = connection.getresponse()
        if response.status >= 400:
            raise RuntimeError(f"The dashboard answered {response.status}.")
        return json.loads(response.read() or "{}")

    def find(self, start: str) -> str:
        return next(name for name, kind in self.values if kind == "id" and name.startswith(start))

    async def change(self, name: str, value: object) -> dict[str, float]:
        """Gives the seconds until each output had arrived."""
        start = time.perf_counter()
        self.values[name, "value"] = value

        def call(callback: dict[str, Any]) -> tuple[str, float]:
            answer = self._ask("/_dash-update-component", self._request(callback, name)).get("response", {})
            self.values |= {(part, kind): new for part, kinds in answer.items() for kind, new in kinds.items()}
            return callback["output"], time.perf_counter() - start

        due = [c for c in self.callbacks if {"id": name, "property": "value"} in c["inputs"]]
        return dict(await asyncio.gather(*(asyncio.wrap_future(self._SENDERS.submit(call, c)) for c in due)))

    def _request(self, callback: dict[str, Any], changed: str) -> dict[str, Any]:
        def filled(part: str) -> list[dict[str, Any]]:
            return [entry | {"value": self.values.get((entry["id"], entry["property"]))} for entry in callback[part]]

        output = callback["output"]
        outputs = [dict(zip(("id", "property"), o.rsplit(".", 1), strict=True)) for o in output.strip(".").split("...")]
        request = {"output": output, "outputs": outputs if output.startswith("..") else outputs[0]}
        return request | {"inputs": filled("inputs"), "state": filled("state"), "changedPropIds": [f"{changed}.value"]}


def _properties(node: Any) -> Iterator[tuple[tuple[str, str], Any]]:
    if isinstance(node, dict) and "id" in node.get("props", {}):
        yield from (((node["props"]["id"], kind), value) for kind, value in node["props"].items())
    if isinstance(node, dict):
        yield from _properties(list(node.values()))
    elif isinstance(node, list):
        for child in node:
            yield from _properties(child)
