"""The workspace, which all visitors share; and who this visitor is, with the journey that is theirs alone."""

import secrets
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit

import streamlit as st

from contest_core.cases.history import History
from contest_core.desk import Actor, Desk
from contest_core.desk.access import demo, gate
from contest_core.desk.acting import is_loopback
from contest_core.desk.casework import histories
from contest_core.desk.decisions.journeys import journey_by_code
from contest_core.inquiry.account import Account
from contest_core.journey.journey import Journey
from contest_core.streamlit_internals import forget_fragments
from contest_core.ui import cookies
from contest_core.ui.menu import Venue
from contest_core.workshop.classroom import students
from contest_core.workspace.folder import WorkspaceFolder, shared

T = TypeVar("T")
#: The part of the address that names the class in which a teacher is hearing a case.
HEARING = "class"
#: What stays in the session when another person takes the tab over.
_OF_THE_TAB = {"visitor", "token", "refused-link", "language", "chosen language", "region"}


def workspace() -> WorkspaceFolder:
    return shared()


def _cookie(name: str) -> str | None:
    value = st.context.cookies.get(name)
    if isinstance(value, str) and len(value) >= 32:
        return value
    return None


def browser() -> str | None:
    """The secret in this browser's cookie."""
    return _cookie(cookies.VISITOR)


def visitor() -> str:
    """Without cookies, the draft lasts as long as the tab's connection."""
    return browser() or st.session_state.setdefault("visitor", secrets.token_urlsafe(32))


def token() -> str | None:
    return st.session_state.get("token") or _cookie(cookies.SESSION)


def address() -> str:
    return str(st.context.ip_address or "this machine")


def host() -> str | None:
    """Where we listen, or on loopback the name that the browser used, which gives away a proxy or a rebound name."""
    listening = st.get_option("server.address")
    asked = st.context.headers.get("Host")
    if is_loopback(listening) and isinstance(asked, str):
        return urlsplit(f"//{asked}").hostname
    return listening


def is_exposed() -> bool:
    return not is_loopback(host())


def _find(
    workspace: WorkspaceFolder, secret: str, session: str | None, exposed: bool, hearing: str
) -> tuple[Desk, students.Place | None]:
    if workspace.mode == "desk":
        desk = Desk.of(workspace)
        return desk.acting(gate.identify(desk, session)), None
    if found := _place(workspace, secret, hearing):
        return found.desk, found
    return demo.desk_of(workspace, secret, exposed), None


def _place(workspace: WorkspaceFolder, secret: str, hearing: str) -> students.Place | None:
    return students.place_of(workspace, secret) or students.teachers_place(workspace, secret, hearing)


def _hearing() -> str:
    return st.query_params.get(HEARING, "")


def current_place() -> students.Place | None:
    """As it is now, and not as it was when the page was drawn."""
    return _place(workspace(), visitor(), _hearing())


def presence() -> Callable[[], bool]:
    """A test of whether this visitor is still who they are now. A download calls it later, outside the page's run."""
    who = workspace(), visitor(), token(), is_exposed(), _hearing()
    person = _person(desk())
    return lambda: _person(_find(*who)[0]) == person


def identify() -> Desk:
    """Called before every page. Nothing that one person left in the tab is kept for the next."""
    found, seat = _find(workspace(), visitor(), token(), is_exposed(), _hearing())
    earlier: students.Place | None = st.session_state.get("place")
    moved = earlier is not None and (seat is None or seat.seat.key != earlier.seat.key)
    before: Desk | None = st.session_state.get("desk")
    enrolled = before and before.actor.role == "unenrolled" and before.actor.id == found.actor.id
    if before and _person(before) != _person(found) and not enrolled:
        for key in set(st.session_state) - _OF_THE_TAB:
            del st.session_state[key]
        forget_fragments()  # or a late timer would draw a part of their page over the next
    st.session_state.update(desk=found, place=seat, reseated=moved)
    return found


def _person(desk: Desk) -> tuple[Actor, Path]:
    return desk.actor, desk.drafts


def desk() -> Desk:
    return st.session_state["desk"]


def place() -> students.Place | None:
    """A student's place in their class."""
    return st.session_state["place"]


def reseated() -> bool:
    """Whether the place in a class that this tab last showed is theirs no more."""
    return st.session_state["reseated"]


def venue() -> Venue:
    if place():
        return "class"
    if desk().demo:
        return "demo"
    return "desk"


def journey() -> Journey:
    if "journey" not in st.session_state:
        st.session_state.journey = _new_journey(desk(), place())
    return st.session_state.journey


def history() -> History:
    """Of the decision that the journey is about."""
    if claimed := journey().to_file:
        return histories.of_inquiry(desk(), claimed)
    return History()


def account() -> Account | None:
    return journey().account(history())


def _new_journey(at: Desk, student: students.Place | None) -> Journey:
    if student and student.seat.brief:
        return students.journey_of(at, student.seat.brief)
    if at.demo:
        return Journey(at.workspace, at.actor.id)
    return journey_by_code(at)


def kept(name: str, basis: object, make: Callable[[], T]) -> T:
    """A costly result, kept for this visitor until its basis changes."""
    if name not in st.session_state or st.session_state[name][0] != basis:
        st.session_state[name] = basis, make()
    return st.session_state[name][1]
