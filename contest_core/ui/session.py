"""The workspace, which all visitors share, and the journey, which is each visitor's own."""

import secrets
from pathlib import Path

import streamlit as st

from contest_core.services.home import Home, home_path
from contest_core.services.journey import Journey
from contest_core.ui import visitor_cookie


@st.cache_resource(show_spinner=False)
def _open(path: Path) -> Home:
    return Home(path)


def home() -> Home:
    return _open(home_path())


def visitor() -> str:
    """Without cookies, the draft lasts as long as the tab's connection."""
    cookie = st.context.cookies.get(visitor_cookie.NAME)
    return (
        cookie
        if isinstance(cookie, str) and len(cookie) >= 32
        else st.session_state.setdefault("visitor", secrets.token_urlsafe(32))
    )


def journey() -> Journey:
    if "journey" not in st.session_state:
        st.session_state.journey = Journey(home(), visitor())
    return st.session_state.journey
