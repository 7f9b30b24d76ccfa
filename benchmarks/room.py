"""Thirty students change an entry at the same moment, in Contest and in explainerdashboard."""

import asyncio
import html
import secrets
from statistics import median

import psutil

from benchmarks import dashboard
from benchmarks.clients import Dashboard, Tab, serving
from benchmarks.common import HOME, machine, print_table
from contest_core.desk.access import demo
from contest_core.journey.editing import Editing
from contest_core.judging.verdict import phrases
from contest_core.models import DecisionModel
from contest_core.wording import Text
from contest_core.workshop.classroom import students, teaching
from contest_core.workshop.classroom.record import Brief
from contest_core.workspace.folder import WorkspaceFolder

STUDENTS = 30
ROUNDS = 3
#: Each student starts with this correction, so that their edits are corrections too.
FIRST_CLAIM = 120
#: The other pages that each student has opened before memory is read.
JOURNEY = ("explanations", "opinions", "evidence", "dispute")


def months(student: int, round_: int) -> int:
    """Each edit has a value of its own, and none equals a recorded one."""
    return 73 + (student + 7 * round_) % 47


def seat_applicants(workspace: WorkspaceFolder, code: str) -> dict[str, tuple[str, Brief]]:
    """Half of a class are officers, so it takes twice as many for thirty to edit a record."""
    seated = {}
    for number in range(2 * STUDENTS):
        secret = secrets.token_urlsafe(32)
        students.join(workspace, secret, code, f"student-{number:02}")
        if (place := students.place_of(workspace, secret)) and (brief := place.seat.brief):
            Editing(students.journey_of(place.desk, brief)).correct("duration", FIRST_CLAIM)
            seated[secret] = place.seat.nickname, brief
    return seated


def is_own_result(workspace: WorkspaceFolder, tab: Tab, nickname: str, brief: Brief, claimed: int) -> bool:
    deployment = workspace.deployment("standard")
    after = DecisionModel(deployment.model, brief.decided.decision.threshold).decide(
        deployment.schema.encode(brief.decided.record | {"duration": claimed})
    )
    recorded = brief.decided.decision
    scores = (
        Text("dashboard.score", score=phrases.rough_score(recorded), threshold=phrases.needed(recorded)),
        Text(f"dashboard.score-after.corrected.{after.outcome}", score=phrases.rough_score(after)),
    )
    shown = all(sentence in html.unescape(tab.text) for sentence in scores)
    whole = tab.has_chart and "banner error" not in tab.text
    return whole and shown and tab.text.count("student-") == tab.text.count(nickname) > 0


async def contest(workspace: WorkspaceFolder, seated: dict[str, tuple[str, Brief]]) -> tuple[list[float], int, int]:
    """The waits, how many results or drafts were not the student's own, and the most memory in bytes."""
    waits = []
    faults = 0
    with serving("contest_core", "serve", "--mode", "demo", "--port", CONTEST_HOME=str(workspace.path)) as (port, pid):
        tabs = await asyncio.gather(*(Tab.open(port, secret, "dashboard") for secret in seated))
        for round_ in range(ROUNDS + 1):
            edits = (tab.run(**{"value-duration": str(months(at, round_))}) for at, tab in enumerate(tabs))
            waits.append(await asyncio.gather(*edits))
            for at, (tab, (nickname, brief)) in enumerate(zip(tabs, seated.values(), strict=True)):
                faults += not is_own_result(workspace, tab, nickname, brief, months(at, round_))
        memory = []
        for page in JOURNEY:
            for tab in tabs:
                tab.page = page
            await asyncio.gather(*(tab.run() for tab in tabs))
            faults += sum("banner error" in tab.text for tab in tabs)
            memory.append(sum(p.memory_info().rss for p in [psutil.Process(pid), *psutil.Process(pid).children(True)]))
    for at, (secret, (_, brief)) in enumerate(seated.items()):
        place = students.place_of(workspace, secret)
        saved = students.journey_of(place.desk, brief).personal if place else None
        faults += not saved or saved.claims.corrections != {"duration": months(at, ROUNDS)}
    return [wait for round_ in waits[1:] for wait in round_], faults, max(memory)


async def peer(workspace: WorkspaceFolder) -> tuple[list[float], list[float], int]:
    """The waits for the prediction and for the whole page, and the memory."""
    file = HOME / "explainer.joblib"
    dashboard.prepare(workspace.deployment("standard"), file)
    waits = []
    with serving("benchmarks.dashboard", file) as (port, pid):
        pages = [Dashboard(port) for _ in range(STUDENTS)]
        for at, page in enumerate(pages):
            await page.change(page.find("feature-input-index"), str(at))
        box = pages[0].find("feature-input-duration")
        for round_ in range(ROUNDS + 1):
            waits.append(await asyncio.gather(*(page.change(box, months(at, round_)) for at, page in enumerate(pages))))
        memory = psutil.Process(pid).memory_info().rss
    edits = [outputs for round_ in waits[1:] for outputs in round_]
    predictions = [next(wait for name, wait in outputs.items() if "clas-prediction" in name) for outputs in edits]
    return predictions, [max(outputs.values()) for outputs in edits], memory


def main() -> None:
    workspace = WorkspaceFolder(HOME)
    workspace.deployment("standard").panels.train()
    secret = secrets.token_urlsafe(32)
    demo.take_role(workspace, secret, "teacher")
    teacher = demo.desk_of(workspace, secret, exposed=False)
    code = teaching.open_class(teacher, "Benchmark").code
    try:
        ours, faults, memory = asyncio.run(contest(workspace, seat_applicants(workspace, code)))
    finally:
        teaching.delete(teacher, code)
    prediction, page, peer_memory = asyncio.run(peer(workspace))
    rows = [
        (
            name,
            f"{median(waits):.2f} s",
            f"{max(waits):.2f} s",
            f"{median(ours) / median(waits):.2f}",
            f"{size / 1e6:.0f} MB",
        )
        for name, waits, size in (
            ("Contest, whole page", ours, memory),
            ("explainerdashboard, prediction alone", prediction, peer_memory),
            ("explainerdashboard, whole page", page, peer_memory),
        )
    ]
    print_table(f"{STUDENTS} edits at once ({machine()})", ["", "Median", "Slowest", "Ours to this", "Server"], rows)
    print(f"\nErrors, or results and drafts that were not the student's own: {faults}")
    if faults:
        raise SystemExit(1)


if __name__ == "__main__":
    main()
