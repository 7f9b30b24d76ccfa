"""One edit on the dashboard, against the same edit on the page for corrections and against one `assess`."""

import asyncio
import secrets
import time
from statistics import median

from benchmarks.clients import Tab, serving
from benchmarks.common import HOME, machine, print_table
from contest_core import Workspace, open_workspace
from contest_core.desk.access import demo
from contest_core.journey.choosing import Choosing
from contest_core.journey.editing import Editing
from contest_core.journey.examples import refused_test_applicants
from contest_core.journey.journey import Journey
from contest_core.workspace.folder import WorkspaceFolder

#: The first few people warm both processes, and are not counted.
WARMING = 5
PEOPLE = 20
MONTHS = (7, 17, 29)


async def waits(
    workspace: WorkspaceFolder, library: Workspace, port: int, row: int
) -> list[tuple[float, float, float, float]]:
    """Each edit gives a record that nobody has asked about before."""
    tabs = {}
    found = []
    for page in ("dashboard", "corrections"):
        secret = secrets.token_urlsafe(32)
        journey = Journey(workspace, demo.desk_of(workspace, secret, exposed=False).actor.id)
        Choosing(journey).choose_row(row)
        Editing(journey).dispute("duration")
        tabs[page] = await Tab.open(port, secret, page)
    for months in MONTHS:
        whole = await tabs["dashboard"].run(**{"value-duration": str(months)})
        if "could not be" in tabs["dashboard"].text or "With the edits" not in tabs["dashboard"].text:
            raise RuntimeError("The dashboard did not follow the edit.")
        alone = await tabs["corrections"].run(**{"claim-duration": str(months)})
        start = time.perf_counter()
        library.assess(applicant={**workspace.dataset.applicant(row).values, "duration": months})
        found.append((tabs["dashboard"].wait_for("With the edits"), alone, whole, time.perf_counter() - start))
    return found


def main() -> None:
    workspace = WorkspaceFolder(HOME)
    library = open_workspace(HOME)
    workspace.deployment("standard").panels.train()
    rows = [inquiry.applicant.row or 0 for inquiry in refused_test_applicants(workspace)[: WARMING + PEOPLE]]
    with serving("contest_core", "serve", "--mode", "demo", "--port", CONTEST_HOME=str(workspace.path)) as (port, _):
        runs = [asyncio.run(waits(workspace, library, port, row)) for row in rows][WARMING:]
    quick, alone, whole, assess = (median(part) for part in zip(*(edit for run in runs for edit in run), strict=True))
    table = [
        ("Score and vote", f"{quick:.3f} s", f"the page for corrections, {alone:.3f} s", f"{quick / alone:.2f}"),
        ("The whole screen", f"{whole:.3f} s", f"one assess, {assess:.3f} s", f"{whole / assess:.2f}"),
    ]
    print_table(f"One edit ({machine()})", ["Median", "Dashboard", "Against", "Times as long"], table)


if __name__ == "__main__":
    main()
