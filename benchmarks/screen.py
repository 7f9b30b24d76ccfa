"""One edit on the dashboard, against one `assess` of the edited record."""

import asyncio
import secrets
from functools import partial
from statistics import median
from typing import NamedTuple

import psutil

from benchmarks.clients import Tab, serving
from benchmarks.common import HOME, machine, print_table, timed
from contest_core import Workspace, open_workspace
from contest_core.desk.access import demo
from contest_core.journey.choosing import Choosing
from contest_core.journey.examples import refused_test_applicants
from contest_core.journey.journey import Journey
from contest_core.workspace.folder import WorkspaceFolder

#: The first few people warm both processes, and are not counted.
WARMING = 5
PEOPLE = 20
MONTHS = (7, 17, 29)
#: The new score comes with a hollow mark for the old one.
NEW_SCORE = 'class="before"'


class Edit(NamedTuple):
    """In seconds: the waits for the new score and for the whole screen, and the CPU time of each side."""

    score: float
    screen: float
    server: float
    assess: float


def cpu_seconds(pid: int) -> float:
    times = psutil.Process(pid).cpu_times()
    return times.user + times.system


async def edits(workspace: WorkspaceFolder, library: Workspace, port: int, pid: int, row: int) -> list[Edit]:
    """Each edit gives a record that nobody has asked about before."""
    secret = secrets.token_urlsafe(32)
    journey = Journey(workspace, demo.desk_of(workspace, secret, exposed=False).actor.id)
    Choosing(journey).choose_row(row)
    tab = await Tab.open(port, secret, "dashboard")
    found = []
    for months in MONTHS:
        before = cpu_seconds(pid)
        screen = await tab.run(**{"value-duration": str(months)})
        server = cpu_seconds(pid) - before
        if "could not be" in tab.text or NEW_SCORE not in tab.text:
            raise RuntimeError("The dashboard did not follow the edit.")
        record = {**workspace.dataset.applicant(row).values, "duration": months}
        _, assess = timed(partial(library.assess, applicant=record))
        found.append(Edit(tab.wait_for(NEW_SCORE), screen, server, assess))
    return found


def main() -> None:
    workspace = WorkspaceFolder(HOME)
    library = open_workspace(HOME)
    workspace.deployment("standard").panels.train()
    rows = [inquiry.applicant.row or 0 for inquiry in refused_test_applicants(workspace)[: WARMING + PEOPLE]]
    with serving("contest_core", "serve", "--mode", "demo", "--port", CONTEST_HOME=str(workspace.path)) as (port, pid):
        runs = [asyncio.run(edits(workspace, library, port, pid, row)) for row in rows][WARMING:]
    counted = [edit for run in runs for edit in run]
    middle = Edit(*map(median, zip(*counted, strict=True)))
    table = [
        ("Wait for the new score", f"{middle.score:.2f} s"),
        ("Wait for the whole screen", f"{middle.screen:.2f} s"),
        ("CPU time of the server", f"{middle.server:.2f} s"),
        ("CPU time of one assess", f"{middle.assess:.2f} s"),
    ]
    print_table(f"One edit ({machine()})", ["Median", "Seconds"], table)


if __name__ == "__main__":
    main()
