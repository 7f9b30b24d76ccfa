"""The demo, where a visitor picks a role and nobody signs in."""

from dataclasses import replace

from contest_core.desk.acting import DEMO_STAFF, STAFF, Actor, Desk
from contest_core.store.chain import digest
from contest_core.store.drafts import DraftFile
from contest_core.workspace.folder import WorkspaceFolder


def roles(visitor: str, exposed: bool) -> list[Actor]:
    """An admin could change the server under everybody else, so an exposed demo has none."""
    staff = [actor for actor in DEMO_STAFF if not (exposed and actor.role == "admin")]
    return [Actor("applicant", digest(visitor)), *staff, Actor("teacher", digest(visitor))]


def code_of(actor: Actor) -> str:
    """Such as `applicant` or `demo-officer-1`."""
    return actor.id.strip("()").replace(" ", "-") if actor.role in STAFF else actor.role


def _file(workspace: WorkspaceFolder, visitor: str) -> DraftFile:
    return DraftFile(workspace.drafts, f"role of {visitor}")


def desk_of(workspace: WorkspaceFolder, visitor: str, exposed: bool) -> Desk:
    stored = (_file(workspace, visitor).read() or b"").decode()
    offered = roles(visitor, exposed)
    code = stored.lower().replace(" ", "-")  # earlier releases stored "Demo officer 1"
    actor = next((actor for actor in offered if code_of(actor) == code), offered[0])
    return replace(Desk.of(workspace, actor, demo=True), exposed=exposed)


def take_role(workspace: WorkspaceFolder, visitor: str, code: str) -> None:
    _file(workspace, visitor).write(code)
