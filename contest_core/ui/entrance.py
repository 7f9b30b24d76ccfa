"""Ways in and out: the access code, staff sign-in, and the demo's role switch."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from contest_core.desk import Desk, demo, gate, provider
from contest_core.ui import blocks, cookies, menu, session
from contest_core.ui.inputs import refusing


def code_form(desk: Desk) -> None:
    _back_from_provider(desk)
    st.title("Refused a loan by a computer model?", anchor=False)
    lender = desk.workspace.settings.lender.name or "the lender"
    blocks.say(
        f"Enter the access code from the letter that {lender} sent you. You can then see how the decision was made, "
        "check whether there are grounds to overturn it, and file a dispute.",
        kind="lead",
    )
    with st.form("code"):
        code = st.text_input("Access code", max_chars=60, placeholder="XXXXX-XXXXX-XXXXX-XXXXX", autocomplete="off")
        sent = st.form_submit_button("Open my decision", type="primary")
    if sent:
        _start(lambda: gate.enter(desk, code, session.address()))
    blocks.aside(f"No code? Ask {lender} for one. You may also dispute the decision by writing to them.")


def sign_in_form(desk: Desk) -> None:
    _back_from_provider(desk)
    st.title("Staff sign-in", anchor=False)
    with st.form("sign-in"):
        username = st.text_input("Username", max_chars=64, autocomplete="username")
        password = st.text_input("Password", type="password", max_chars=1000, autocomplete="current-password")
        sent = st.form_submit_button("Sign in", type="primary")
    if sent:
        _start(lambda: gate.sign_in(desk, username, password, session.address(), session.visitor()))
    if _has_provider():
        st.button("Sign in with your organisation", on_click=st.login)
    blocks.aside("An admin adds accounts with the command: contest staff add")


def _has_provider() -> bool:
    return st.secrets.load_if_toml_exists() and "auth" in st.secrets


def _known_to_provider() -> bool:
    return _has_provider() and bool(st.user.get("is_logged_in"))


def _back_from_provider(desk: Desk) -> None:
    """On the page and not in the sidebar, where a phone would hide a refusal."""
    if _known_to_provider():
        _start(lambda: gate.sign_in_by_provider(desk, st.user.to_dict(), _user_info))
        st.button("Start again", on_click=st.logout)


def _user_info() -> dict[str, Any]:
    auth = st.secrets["auth"]
    return provider.user_info(auth.get("default", auth)["server_metadata_url"], st.user.tokens.get("access"))


def _start(enter: Callable[[], str]) -> None:
    with refusing("You are not signed in."):
        st.session_state["token"] = enter()
        st.rerun()


def signed_in(desk: Desk) -> None:
    """Who is here, in the sidebar."""
    if desk.actor.role == "visitor":
        return
    if token := st.session_state.get("token"):
        st.html(cookies.keeping_script(token), unsafe_allow_javascript=True)
    if desk.actor.name:
        blocks.aside(f"Signed in as {desk.actor.name} ({desk.actor.role})")
    if st.button("Sign out", icon=":material/logout:"):
        gate.sign_out(desk, session.token() or "")
        if _known_to_provider():
            st.logout()
            st.stop()
        menu.open_page("start")


def role_switch(desk: Desk) -> None:
    now = desk.actor.name  # in the key too, or the browser would send back its old choice
    names = [actor.name for actor in demo.roles(session.visitor(), desk.exposed)]
    if (role := st.selectbox("Your role in the demo", names, names.index(now), key=f"role {now}")) != now:
        demo.take_role(desk.workspace, session.visitor(), role)
        menu.open_page("start")


def not_for_you(desk: Desk, roles: Sequence[str]) -> None:
    st.title("Not your page", anchor=False)
    blocks.banner("info", f"This page is for the {roles[0]}.")
    offered = demo.roles(session.visitor(), desk.exposed) if session.venue() == "demo" else []
    if role := next((actor.name for actor in offered if actor.role in roles), None):
        arguments = desk.workspace, session.visitor(), role
        st.button(f"Go on as {role.lower()}", type="primary", on_click=demo.take_role, args=arguments)


def not_here(venue: menu.Venue) -> None:
    st.title("Not your page", anchor=False)
    if venue == "class":
        blocks.banner("info", "This page is no part of a class.")
    else:
        blocks.banner("info", "Lessons and classes run in the demo, and this is a lender's desk.")
