"""The waits that people feel, against a checkout of an earlier release: `python -m benchmarks.waits CHECKOUT`.

Both run on this interpreter and its libraries, each with workspaces and compiled loops of its own.
"""

import argparse
import asyncio
import csv
import http.client
import json
import os
import resource
import secrets
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import psutil

from benchmarks.clients import HOST, Tab, serving
from benchmarks.common import LARGE_MODELS, machine, print_table
from benchmarks.phone import first_visit
from contest_core.datasets import built_in

#: A figure's name, and its value.
Figures = Iterator[tuple[str, float]]
#: A machine's speed drifts, so the releases take turns at the short waits.
_TURNS = {"commands": 7, "new_server": 3, "restart": 3, "engine": 5}
_ASSESS = ("-m", "contest_core", "assess", "--row", 929)


@dataclass
class Release:
    checkout: Path
    scratch: Path
    taiwan: Path | None

    @property
    def home(self) -> Path:
        """German Credit's. The first command that needs its rivals trains them."""
        return self.scratch / "home"

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def variables(self, home: Path, *, compiled: bool = True) -> dict[str, str]:
        loops = self.scratch / "loops" if compiled else self.new_folder()
        paths = {"PYTHONPATH": self.checkout, "CONTEST_HOME": home, "NUMBA_CACHE_DIR": loops}
        return {name: str(path) for name, path in paths.items()} | {"PYTHONSAFEPATH": "1"}

    def python(self, home: Path, *arguments: object) -> str:
        command = [sys.executable, *map(str, arguments)]
        ended = subprocess.run(command, env=os.environ | self.variables(home), capture_output=True, text=True)
        if ended.returncode:
            raise RuntimeError(ended.stderr)
        return ended.stdout

    def timed(self, name: str, home: Path, *arguments: object) -> Figures:
        start = time.perf_counter()
        before = _children_cpu()
        self.python(home, *arguments)
        yield f"{name}, s", time.perf_counter() - start
        yield f"{name}, CPU s", _children_cpu() - before

    def served(self, home: Path, *, compiled: bool = True) -> AbstractContextManager[tuple[int, int]]:
        return serving("contest_core", "serve", "--port", **self.variables(home, compiled=compiled))

    def prepare(self) -> None:
        if not self.home.exists():
            self.python(self.home, *_ASSESS)
        self.python(self.home, *_ASSESS, "--evidence", "savings_status=A64")


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _cpu(process: int) -> float:
    return sum(psutil.Process(process).cpu_times()[:2])


def _await_health(port: int) -> None:
    while True:
        connection = http.client.HTTPConnection(HOST, port)
        connection.request("GET", "/api/v1/health")
        if connection.getresponse().status == 200:
            return
        time.sleep(0.2)


async def _visit(port: int, pages: tuple[str, ...]) -> None:
    visitor = secrets.token_urlsafe(32)
    for page in pages:
        tab = await Tab.open(port, visitor, page, "row=735")
    if not tab.has_chart:
        raise RuntimeError("The dashboard came without its chart.")


def verdict(release: Release) -> Figures:
    yield from release.timed("First verdict, nothing compiled", release.home, *_ASSESS)
    yield from release.timed("First verdict, loops compiled", release.new_folder(), *_ASSESS)


def commands(release: Release) -> Figures:
    people = release.scratch / "people.csv"
    with people.open("w", newline="") as file:
        writer = csv.DictWriter(file, built_in().schema.names)
        writer.writeheader()
        writer.writerows(built_in().applicant(row).values for row in range(20))
    works = {
        "Importing pandas and scikit-learn": ("-c", "import pandas, sklearn.ensemble"),
        "assess": _ASSESS,
        "assess of a refusal": (*_ASSESS[:-1], 735),
        "score": ("-m", "contest_core", "score", people),
    }
    for name, arguments in works.items():
        yield from release.timed(name, release.home, *arguments)


def new_server(release: Release) -> Figures:
    """Until the dashboard has the score, the reasons and the explanations. Rivals have begun to train by then."""
    for compiled, name in ((True, "loops compiled"), (False, "nothing compiled")):
        start = time.perf_counter()
        with release.served(release.new_folder(), compiled=compiled) as (port, server):
            asyncio.run(_visit(port, ("dashboard",)))
            yield f"New workspace, {name}, s", time.perf_counter() - start
            yield f"New workspace, {name}, CPU s of the server alone", _cpu(server)


def restart(release: Release) -> Figures:
    start = time.perf_counter()
    with release.served(release.home) as (port, server):
        _await_health(port)
        yield "Restart to healthy, s", time.perf_counter() - start
        yield "Restart to healthy, CPU s", _cpu(server)
        for name in ("First", "Second"):
            start = time.perf_counter()
            before = _cpu(server)
            asyncio.run(_visit(port, ("", "dashboard")))
            yield f"{name} visitor, s", time.perf_counter() - start
            yield f"{name} visitor, CPU s", _cpu(server) - before
        visit = first_visit(port)
    yield "Phone to the title, s", visit.readable
    yield "Phone to the last file, s", visit.complete
    yield "Phone, MB", visit.megabytes


def init(release: Release) -> Figures:
    if release.taiwan:
        table = release.scratch / "taiwan.csv"
        table.write_text("".join(release.taiwan.read_text().splitlines(keepends=True)[:3001]))
        options = ("--data", table, "--target", "default_payment_next_month", "--good", 0)
        yield from release.timed("init", release.new_folder(), "-m", "contest_core", "init", *options)


def engine(release: Release) -> Figures:
    script = Path(__file__).with_name("engine.py")
    yield from json.loads(release.python(release.home, script, "assessment", "audit")).items()
    if release.taiwan and LARGE_MODELS.exists():
        if not (large := release.scratch / "large").exists():
            release.python(large, script, "import", release.taiwan, LARGE_MODELS, large)
        for name, value in json.loads(release.python(large, script, "assessment")).items():
            yield f"With 1,000 trees: {name}", value


_PARTS: dict[str, Callable[[Release], Figures]] = {
    part.__name__: part for part in (verdict, commands, new_server, restart, init, engine)
}


def _medians(runs: Sequence[dict[str, float]]) -> dict[str, float]:
    return {key: median(run[key] for run in runs) for key in runs[0]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--taiwan", type=Path, help="The Taiwan credit card data, for `init` and large models.")
    parser.add_argument("--only", nargs="+", choices=_PARTS, default=_PARTS)
    given = parser.parse_args()
    print(machine())
    with tempfile.TemporaryDirectory() as old, tempfile.TemporaryDirectory() as new:
        earlier = Release(given.checkout.absolute(), Path(old), given.taiwan)
        today = Release(Path(__file__).parents[1], Path(new), given.taiwan)
        for name in (name for name in _PARTS if name in given.only):
            if name in _TURNS:
                earlier.prepare()
                today.prepare()
            turns = [[dict(_PARTS[name](release)) for release in (earlier, today)] for _ in range(_TURNS.get(name, 1))]
            before, after = map(_medians, zip(*turns, strict=True))
            rows = [[key, f"{before[key]:.2f}", f"{now:.2f}", f"{now / before[key]:.2f}"] for key, now in after.items()]
            print_table(f"{name} (load {os.getloadavg()[0]:.1f})", ["Wait", "Earlier", "Now", "Ratio"], rows)


if __name__ == "__main__":
    main()
