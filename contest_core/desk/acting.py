"""Who is acting, and what they may do."""

import ipaddress
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from functools import wraps
from pathlib import Path
from typing import Concatenate, Literal, ParamSpec, TypeVar
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from contest_core.cases.case import Staff
from contest_core.errors import DeniedError, InputError
from contest_core.store import chain, tables
from contest_core.store.database import Database
from contest_core.wording import Text
from contest_core.workspace.folder import WorkspaceFolder

#: An `unenrolled` account has yet to set up the second factor that is required. A key acts in one of its scopes.
Role = Literal[
    "visitor",
    "applicant",
    "officer",
    "admin",
    "auditor",
    "teacher",
    "unenrolled",
    "key-decisions",
    "key-cases",
    "key-read",
]
STAFF: tuple[Role, ...] = ("officer", "admin")
READERS: tuple[Role, ...] = (*STAFF, "auditor")
KEYS: tuple[Role, ...] = ("key-decisions", "key-cases", "key-read")
CASE_READERS: tuple[Role, ...] = (*READERS, "key-cases", "key-read")
P = ParamSpec("P")
R = TypeVar("R")


@dataclass(frozen=True)
class Actor:
    role: Role
    #: A username; for an applicant, the key of their decision, or of their browser in the demo.
    id: str = ""
    name: str = ""

    @property
    def staff(self) -> Staff:
        return Staff(username=self.id, name=self.name)


VISITOR = Actor("visitor")
#: Whoever can run a command can read the workspace's files anyway. No username looks like these, and their
#: names go into cases as any account's does.
OPERATOR = Actor("admin", "(command line)", "The operator")
DEMO_STAFF = (
    Actor("officer", "(demo officer 1)", "Demo officer 1"),
    Actor("officer", "(demo officer 2)", "Demo officer 2"),
    Actor("admin", "(demo admin)", "Demo admin"),
)


def _now() -> datetime:
    return datetime.now(UTC)


@dataclass(frozen=True)
class Desk:
    workspace: WorkspaceFolder
    database: Database
    drafts: Path
    actor: Actor = VISITOR
    #: The staff that there are, where nobody signs in.
    demo_staff: tuple[Actor, ...] = ()
    clock: Callable[[], datetime] = _now
    #: Set where other machines can reach the demo.
    exposed: bool = False
    #: Set where nobody signs in. Cases filed here are marked as demo.
    demo: bool = False
    #: The officers to whom this applicant's dispute and appeal go, if that is known beforehand.
    first_reviewer: str = ""
    second_reviewer: str = ""
    #: Set where an officer may change only the cases that are assigned to them.
    assigned_only: bool = False

    @staticmethod
    def of(workspace: WorkspaceFolder, actor: Actor = VISITOR, *, demo: bool = False) -> "Desk":
        demo_staff = DEMO_STAFF if demo else ()
        return Desk(workspace, workspace.database, workspace.drafts, actor, demo_staff, demo=demo)

    def acting(self, actor: Actor) -> "Desk":
        return replace(self, actor=actor)

    @property
    def audits(self) -> Path:
        """Where the latest audit's results wait."""
        return self.drafts.with_name("audit")

    @property
    def today(self) -> date:
        return self.day_of(self.clock())

    def day_of(self, moment: datetime) -> date:
        return self.local(moment).date()

    def local(self, moment: datetime) -> datetime:
        zone = self.workspace.settings.time_zone
        return moment.astimezone(ZoneInfo(zone) if zone else None)

    def require_private(self) -> None:
        if self.exposed:
            raise DeniedError(Text("desk.demo-exposed"))

    def log(self, connection: sa.Connection, action: str, subject: str = "", detail: str = "", state: str = "") -> None:
        """`detail` must hold nothing about an applicant, since the log cannot be erased."""
        chain.append(connection, self.clock(), self._logged_as, action, subject, detail, state)

    def log_each(self, connection: sa.Connection, action: str, subjects: Sequence[str], detail: str = "") -> None:
        chain.append_each(connection, self.clock(), self._logged_as, action, subjects, detail)

    @property
    def _logged_as(self) -> str:
        return self.actor.id if self.actor.role in (*READERS, *KEYS, "unenrolled") else f"({self.actor.role})"


def allowed(*roles: Role) -> Callable[[Callable[Concatenate[Desk, P], R]], Callable[Concatenate[Desk, P], R]]:
    def guard(call: Callable[Concatenate[Desk, P], R]) -> Callable[Concatenate[Desk, P], R]:
        @wraps(call)
        def checked(desk: Desk, /, *arguments: P.args, **options: P.kwargs) -> R:
            if desk.actor.role not in roles:
                raise _only_for(roles)
            return call(desk, *arguments, **options)

        return checked

    return guard


def _only_for(roles: tuple[Role, ...]) -> DeniedError:
    """Keys are named only where a call is meant for them, which it shows by listing one first."""
    if roles[0] not in KEYS:
        roles = tuple(role for role in roles if role not in KEYS)
    return DeniedError(Text("desk.only-for", roles=[Text(f"desk.role.{role}") for role in roles]))


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "0.0.0.0").is_loopback
    except ValueError:  # some other name
        return False


def require_fit_for_demo(workspace: WorkspaceFolder, host: str | None) -> None:
    """The demo lets anyone be an officer, so real people's data must not be reachable through it."""
    if is_loopback(host):
        return
    with workspace.database.reading() as connection:
        real = [sa.exists().where(~tables.cases.c.demo), sa.exists(sa.select(tables.decisions))]
        if workspace.has_lender_data or any(connection.scalar(sa.select(test)) for test in real):
            raise InputError(Text("desk.unfit-for-demo"))
