"""The workspace, which all visitors share; and who this visitor is, with the journey that is theirs alone."""

import secrets
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import streamlit as st

from contest_core.services.desk import Actor, Desk, demo, gate
from contest_core.services.desk.access import is_loopback
from contest_core.services.desk.own_journey import OwnJourney
from contest_core.services.home import Home, home_path
from contest_core.services.journey import Journey
from contest_core.ui import cookies

T = TypeVar("T")


@st.cache_resource(show_spinner=False)
def _open(path: Path) -> Home:
    return Home(path)


def home() -> Home:
    return _open(home_path())


def _cookie(name: str) -> str | None:
    value = st.context.cookies.get(name)
    return value if isinstance(value, str) and len(value) >= 32 else None


def visitor() -> str:
    """Without cookies, the draft lasts as long as the tab's connection."""
    return _cookie(cookies.VISITOR) or st.session_state.setdefault("visitor", secrets.token_urlsafe(32))


def token() -> str | None:
    return st.session_state.get("token") or _cookie(cookies.SESSION)


def address() -> str:
    return str(st.context.ip_address or "this machine")


def desk_finder() -> Callable[[], Desk]:
    """Finds out afresh who this visitor is. A download calls it later, outside the page's run."""
    workspace, secret, session = home(), visitor(), token()

    def find() -> Desk:
        if workspace.mode == "demo":
            return replace(demo.desk_of(workspace, secret), exposed=not is_loopback(st.get_option("server.address")))
        desk = Desk.of(workspace)
        return desk.acting(gate.identify(desk, session))

    return find


def identify() -> Desk:
    """Called before every page. Nothing that one person left in the tab is kept for the next."""
    found = desk_finder()()
    before: Desk | None = st.session_state.get("desk")
    if before and _person(before) != _person(found):
        for key in set(st.session_state) - {"visitor", "token"}:
            del st.session_state[key]
    st.session_state["desk"] = found
    return found


def _person(desk: Desk) -> tuple[Actor, Path]:
    return desk.actor, desk.drafts


def desk() -> Desk:
    return st.session_state["desk"]


def journey() -> Journey:
    if "journey" not in st.session_state:
        at = desk()
        st.session_state.journey = Journey(at.home, at.actor.id) if at.demo else OwnJourney(at)
    return st.session_state.journey


def kept(name: str, basis: object, make: Callable[[], T]) -> T:
    """A costly result, kept for this visitor until its basis changes."""
    if name not in st.session_state or st.session_state[name][0] != basis:
        st.session_state[name] = basis, make()
    return st.session_state[name][1]
