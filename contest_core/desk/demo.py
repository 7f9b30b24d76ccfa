"""The demo, where a visitor picks a role and nobody signs in."""

from dataclasses import replace

from contest_core.desk.access import DEMO_STAFF, Actor, Desk
from contest_core.store.chain import digest
from contest_core.store.drafts import DraftFile
from contest_core.workspace.folder import WorkspaceFolder


def roles(visitor: str, exposed: bool) -> list[Actor]:
    """An admin could change the server under everybody else, so an exposed demo has none."""
    staff = [actor for actor in DEMO_STAFF if not (exposed and actor.role == "admin")]
    return [Actor("applicant", digest(visitor), "Applicant"), *staff, Actor("teacher", digest(visitor), "Teacher")]


def _file(workspace: WorkspaceFolder, visitor: str) -> DraftFile:
    return DraftFile(workspace.drafts, f"role of {visitor}")


def desk_of(workspace: WorkspaceFolder, visitor: str, exposed: bool) -> Desk:
    name, offered = (_file(workspace, visitor).read() or b"").decode(), roles(visitor, exposed)
    actor = next((actor for actor in offered if actor.name == name), offered[0])
    return replace(Desk.of(workspace, actor, demo=True), exposed=exposed)


def take_role(workspace: WorkspaceFolder, visitor: str, name: str) -> None:
    _file(workspace, visitor).write(name)
