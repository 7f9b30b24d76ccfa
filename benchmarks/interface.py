"""Recording a decision over HTTP, against a bare route, and under 20 clients: `python -m benchmarks.interface`."""

import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any

import httpx
from fastapi import FastAPI

from benchmarks.common import HOME, print_table
from contest_core.desk import Desk
from contest_core.desk.access import keys
from contest_core.desk.acting import OPERATOR
from contest_core.desk.decisions import stored_decisions
from contest_core.desk.upkeep import admin
from contest_core.workspace.folder import WorkspaceFolder

_ALONE = 150
_CLIENTS = 20
_EACH = 30


def bare() -> FastAPI:
    """The same forest in scikit-learn, and one row that is as durable as ours."""
    from contest_core.models.training import fitted

    deployment = WorkspaceFolder(HOME).deployment()
    app = FastAPI()
    encoder = deployment.compiled.encoder
    training = deployment.training
    forest = fitted(deployment.fitting.recipe, encoder.transform(training.rows), training.repaid)
    database = sqlite3.connect(Path(os.environ["CONTEST_HOME"], "bare.db"), check_same_thread=False)
    database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE decisions (id, score)")

    @app.post("/api/v1/decisions", status_code=201)
    def decide(body: dict[str, Any]) -> dict[str, float]:
        score = forest.predict_proba(encoder.transform(deployment.schema.encode(body["record"])[None]))[0, 1]
        with database:
            database.execute("INSERT INTO decisions VALUES (?, ?)", (body["id"], score))
        return {"score": score}

    return app


@contextmanager
def serving(home: Path, port: int, *command: str) -> Iterator[str]:
    arguments = [sys.executable, "-m", *command, "--port", str(port)]
    settings = os.environ | {"CONTEST_HOME": str(home)}
    address = f"http://127.0.0.1:{port}"
    with subprocess.Popen(arguments, env=settings, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                try:
                    httpx.get(address, trust_env=False)
                    break
                except httpx.TransportError:
                    time.sleep(0.2)
            yield address
        finally:
            server.terminate()


def page_seconds(address: str) -> float:
    """For an applicant's dashboard to give its answer, from the link in their notice."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium-headless-shell")).new_page()
        start = time.monotonic()
        page.goto(address)
        page.locator(".st-key-result-answer .verdict").wait_for(timeout=120_000)
        return time.monotonic() - start


def main() -> None:
    trained = WorkspaceFolder(HOME)
    trained.deployment().panels.train()
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        shutil.copytree(trained.models, home / "models")
        desk = Desk.of(WorkspaceFolder(home), OPERATOR)
        admin.configure(desk, {"requests_per_minute": 10**6})
        headers = {"Authorization": f"Bearer {keys.add(desk, 'benchmark', ['decisions'])}"}

        def post(address: str, rows: range) -> list[tuple[float, dict[str, Any]]]:
            found = []
            with httpx.Client(headers=headers, trust_env=False, timeout=120) as client:
                for row in rows:
                    body = {"id": row, "record": trained.dataset.applicant(row % 1000).values}
                    start = time.monotonic()
                    answer = client.post(
                        f"{address}/api/v1/decisions", json=body, headers={"Idempotency-Key": str(row)}
                    )
                    found.append((time.monotonic() - start, answer.raise_for_status().json()))
            return found

        with serving(home, 8641, "uvicorn", "--factory", "benchmarks.interface:bare") as address:
            peer = median(seconds for seconds, _ in post(address, range(_ALONE)))
        with serving(home, 8642, "contest_core", "serve", "--mode", "desk") as address:
            alone = post(address, range(_ALONE))
            link = next(answer["access_url"] for _, answer in alone if "access_url" in answer)
            idle = min(page_seconds(link), page_seconds(link))
            with ThreadPoolExecutor(_CLIENTS) as pool:
                starts = range(_ALONE, _ALONE + _CLIENTS * _EACH, _EACH)
                began = time.monotonic()
                running = [pool.submit(post, address, range(start, start + _EACH)) for start in starts]
                busy = page_seconds(link)
                sent = sum(len(future.result()) for future in running)
            rate = sent / (time.monotonic() - began)
        ours = median(seconds for seconds, _ in alone)
        rows = [
            ("One decision, against the bare route", f"{ours / peer:.1f}× ({1000 * ours:.0f} ms)"),
            (
                f"Stored, from {_CLIENTS} clients at once",
                f"{stored_decisions.count(desk) - _ALONE} of {sent}, {rate:.0f} a second",
            ),
            ("A page meanwhile, against an idle server", f"{busy / idle:.1f}× ({busy:.1f} s)"),
        ]
    print_table("The HTTP interface", ["Measure", "Result"], rows)


if __name__ == "__main__":
    main()
