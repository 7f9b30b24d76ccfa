"""The demo, where a visitor picks a role and nobody signs in."""

from contest_core.services.desk.access import DEMO_STAFF, Actor, Desk
from contest_core.services.home import Home
from contest_core.store.chain import digest
from contest_core.store.drafts import DraftFile

APPLICANT = "Applicant"
ROLES = (APPLICANT, *(actor.name for actor in DEMO_STAFF))


def _file(home: Home, visitor: str) -> DraftFile:
    return DraftFile(home.drafts, f"role of {visitor}")


def desk_of(home: Home, visitor: str) -> Desk:
    role = (_file(home, visitor).read() or b"").decode()
    applicant = Actor("applicant", digest(visitor), APPLICANT)
    return Desk.of(home, next((actor for actor in DEMO_STAFF if actor.name == role), applicant), demo=True)


def take_role(home: Home, visitor: str, role: str) -> None:
    _file(home, visitor).write(role)
