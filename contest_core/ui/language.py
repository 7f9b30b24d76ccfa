"""Each visitor's language: the address's `lang`, then their switch, and then what their browser asks for.

The browser alone names the region.
"""

import json
from typing import Any
from weakref import WeakKeyDictionary

import streamlit as st

from contest_core.paths import ASSETS
from contest_core.streamlit_internals import session_identity
from contest_core.wording import Text, languages
from contest_core.wording.languages import Audience

COOKIE = "contest_language"
#: Callbacks and fragments run before or without the page's script, so a language is found by the session's own object.
_of_session: WeakKeyDictionary[Any, Audience] = WeakKeyDictionary()


def _ambient() -> Audience:
    session = session_identity()
    if session is None:
        return Audience()
    return _of_session.get(session, Audience())


languages.ambient = _ambient


def choose() -> None:
    state = st.session_state
    if named := languages.match(st.query_params.get("lang", "")):
        state["chosen language"] = named
    browsers = _tags(st.context.headers.get("Accept-Language"))
    chosen = [*_tags(state.get("chosen language")), *_tags(st.context.cookies.get(COOKIE))]
    state["language"] = languages.match(*chosen, *browsers) or languages.ENGLISH
    state["region"] = ""
    if state["language"] != languages.ENGLISH:  # English has a decimal point everywhere
        state["region"] = languages.region_for(state["language"], browsers)
    speak(translated=True)


def _tags(listed: object) -> list[str]:
    """Of a list such as `de-CH,de;q=0.9`."""
    if not isinstance(listed, str):
        return []
    return [tag.partition(";")[0] for tag in listed.split(",")]


def speak(*, translated: bool) -> None:
    """A page that is not translated is in English throughout."""
    audience = Audience()
    if translated:
        audience = Audience(st.session_state["language"], st.session_state["region"])
    session = session_identity()
    if session is not None:
        _of_session[session] = audience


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
