"""Each tab keeps its own person, although all tabs of a browser share its cookies.

The browser has a cookie for each person who has signed in. A tab remembers only which of them is its own.
"""

import streamlit as st

from contest_core.desk import Actor
from contest_core.store.chain import digest
from contest_core.ui import cookies

_STORE = "contest person"
_QUESTION = "whose tab"
_NOBODYS = "(new)"
_ANSWERING = f"""export default ({{ setStateValue }}) => {{
    setStateValue("person", sessionStorage.getItem("{_STORE}") ?? "{_NOBODYS}");
}}"""


def _person(actor: Actor) -> str:
    """Staff share one name, so that signing in again in one tab serves them all."""
    if actor.role == "applicant":
        return digest(f"tab of {actor.id}")[:16]
    return "staff"


def keep(actor: Actor) -> None:
    """So that a reload finds this person again."""
    person = _person(actor)
    st.html(f'<script>sessionStorage.setItem("{_STORE}", "{person}")</script>', unsafe_allow_javascript=True)
    if token := st.session_state.get("token"):
        st.html(cookies.keeping_script(token, person), unsafe_allow_javascript=True)


def find_person() -> bool:
    """False if the tab has first to be asked. Its answer starts the next run."""
    state = st.session_state
    jar = st.context.cookies
    if state.get("token") or sum(name.startswith(cookies.PERSONAL) for name in jar) < 2:
        return True
    person = state.get(_QUESTION, {}).get("person")
    if person is None:
        st.components.v2.component("whose_tab", js=_ANSWERING)(key=_QUESTION, on_person_change=lambda: None)
        return False
    name = cookies.SESSION if person == _NOBODYS else f"{cookies.PERSONAL}{person}"
    state["token"] = jar.get(name, "none")
    return True
