"""Each visitor's language: the address's `lang`, then their switch, and then what their browser asks for."""

import json
from typing import Any
from weakref import WeakKeyDictionary

import streamlit as st

from contest_core.paths import ASSETS
from contest_core.streamlit_internals import session_identity
from contest_core.wording import Text, languages

COOKIE = "contest_language"
#: Callbacks and fragments run before or without the page's script, so a language is found by the session's own object.
_of_session: WeakKeyDictionary[Any, str] = WeakKeyDictionary()


def _ambient() -> str:
    session = session_identity()
    if session is None:
        return languages.ENGLISH
    return _of_session.get(session, languages.ENGLISH)


languages.ambient = _ambient


def choose() -> None:
    state = st.session_state
    if named := languages.match(st.query_params.get("lang", "")):
        state["chosen language"] = named
    asked = [state.get("chosen language"), st.context.cookies.get(COOKIE), st.context.headers.get("Accept-Language")]
    tags = (tag.partition(";")[0] for text in asked if isinstance(text, str) for tag in text.split(","))
    state["language"] = languages.match(*tags) or languages.ENGLISH
    speak(translated=True)


def speak(*, translated: bool) -> None:
    """A page that is not translated is in English throughout."""
    session = session_identity()
    if session is not None:
        _of_session[session] = st.session_state["language"] if translated else languages.ENGLISH


def switch() -> None:
    def chosen() -> None:
        state["chosen language"] = state[key]
        st.query_params.pop("lang", None)

    state = st.session_state
    offered = languages.offered()
    key = f"language {state['language']}"
    label = Text("shell.language")
    st.selectbox(
        label,
        offered,
        offered.index(state["language"]),
        languages.name_of,
        key,
        on_change=chosen,
        placeholder=Text("shell.choose"),
    )


def tell_browser() -> None:
    """The page's language for screen readers, the choice for a reload, and words in place of Streamlit's English."""
    now = languages.current()
    script = f"document.documentElement.lang = {json.dumps(now)};"
    if chosen := st.session_state.get("chosen language"):
        script += f' document.cookie = "{COOKIE}={chosen}; path=/; max-age=31536000; samesite=lax";'
    st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)
    if now != languages.ENGLISH:
        upload = json.dumps(Text("shell.choose-files"), ensure_ascii=False).replace("<", "")
        st.html(f"<style>:root {{ --upload: {upload} }} {(ASSETS / 'translated.css').read_text()}</style>")
