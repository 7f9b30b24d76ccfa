"""One person alone: from the start of the process to the first chart, and from one edit to its result."""

import asyncio
import secrets
import time
from pathlib import Path
from statistics import median

from benchmarks import dashboard
from benchmarks.clients import Dashboard, Tab, serving
from benchmarks.common import HOME, machine, print_table
from contest_core.desk.access import demo
from contest_core.journey.choosing import Choosing
from contest_core.journey.journey import Journey
from contest_core.workspace.folder import WorkspaceFolder

STARTS = 5
EDITS = 20


async def contest(workspace: WorkspaceFolder) -> tuple[float, float]:
    """Both waits are for the whole page."""
    secret = secrets.token_urlsafe(32)
    journey = Journey(workspace, demo.desk_of(workspace, secret, exposed=False).actor.id)
    Choosing(journey).choose_row(735)
    start = time.perf_counter()
    with serving("contest_core", "serve", "--mode", "demo", "--port", CONTEST_HOME=str(workspace.path)) as (port, _):
        tab = await Tab.open(port, secret, "dashboard")
        started = time.perf_counter() - start
        charts = [tab.has_chart]
        waits = []
        for months in range(4, 4 + EDITS):
            waits.append(await tab.run(**{"value-duration": str(months)}))
            charts.append(tab.has_chart)
    if not all(charts):
        raise RuntimeError("A page came without its chart.")
    return started, median(waits)


async def peer(file: Path) -> tuple[float, float]:
    """Both waits are for the prediction's chart alone."""

    async def prediction(name: str, value: object) -> float:
        return next(wait for output, wait in (await page.change(name, value)).items() if "clas-prediction" in output)

    start = time.perf_counter()
    with serving("benchmarks.dashboard", file) as (port, _):
        page = Dashboard(port)
        await page.change(page.find("feature-input-index"), "0")
        box = page.find("feature-input-duration")
        started = time.perf_counter() - start + await prediction(box, page.values[box, "value"])
        return started, median([await prediction(box, months) for months in range(4, 4 + EDITS)])


def main() -> None:
    workspace = WorkspaceFolder(HOME)
    workspace.deployment("standard").panels.train()
    file = HOME / "explainer.joblib"
    dashboard.prepare(workspace.deployment("standard"), file)
    runs = [(asyncio.run(contest(workspace)), asyncio.run(peer(file))) for _ in range(STARTS + 1)]
    del runs[0]  # it only warms the disk
    rows = []
    for at, name in enumerate(("Process start to first chart", "One edit to its result")):
        ours, theirs = (median(run[side][at] for run in runs) for side in (0, 1))
        rows.append((name, f"{ours:.2f} s", f"{theirs:.2f} s", f"{ours / theirs:.2f}"))
    print_table(f"One person ({machine()})", ["Median", "Contest", "explainerdashboard", "Ours to theirs"], rows)


if __name__ == "__main__":
    main()
