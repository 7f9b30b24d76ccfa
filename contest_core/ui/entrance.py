"""Ways in and out: the access code, staff sign-in, and the demo's role switch."""

from collections.abc import Callable, Sequence
from typing import Any, Final

import streamlit as st

from contest_core.desk import Desk
from contest_core.desk.access import demo, gate, provider
from contest_core.desk.casework import addresses
from contest_core.errors import InputError, UnavailableError
from contest_core.ui import blocks, menu, session, tabs
from contest_core.ui.inputs import refusing
from contest_core.wording import Text

_DEMO_ROLES: Final = ("applicant", "demo-officer-1", "demo-officer-2", "demo-admin", "teacher")
#: The roles that come first among those for which a page is meant.
_AUDIENCES: Final = ("visitor", "applicant", "officer", "admin", "teacher")


def by_link() -> None:
    """A notice's link holds the access code. It leaves the address at once, and ends any other session in this tab."""
    code = st.query_params.pop("access", None)
    workspace = session.workspace()
    if code and workspace.mode == "desk":
        st.session_state["token"] = "none"
        try:
            st.session_state["token"] = gate.enter(Desk.of(workspace), code, session.address())
        except (InputError, UnavailableError) as error:
            st.session_state["refused-link"] = error


def confirm_address(desk: Desk, token: str) -> None:
    """It takes a click, since mail scanners open links."""
    st.title(Text("mail.confirm-title"), anchor=False)
    if st.button(Text("mail.confirm"), type="primary"):
        with refusing():
            addresses.confirm(desk, token)
            blocks.banner("yes", Text("mail.confirmed"), Text("mail.close"))


def code_form(desk: Desk) -> None:
    _back_from_provider(desk)
    st.title(Text("shell.code-title"), anchor=False)
    lender = desk.workspace.settings.lender.name
    blocks.say(Text("shell.code-lead" if lender else "shell.code-lead-unnamed", lender=lender), kind="lead")
    if error := st.session_state.pop("refused-link", None):
        blocks.refusal(error, Text("shell.not-signed-in"))
    with st.form("code"):
        code = st.text_input(
            Text("shell.access-code"), max_chars=60, placeholder="XXXXX-XXXXX-XXXXX-XXXXX", autocomplete="off"
        )
        sent = st.form_submit_button(Text("shell.open-decision"), type="primary")
    if sent:
        _start(lambda: gate.enter(desk, code, session.address()))
    blocks.aside(Text("shell.no-code" if lender else "shell.no-code-unnamed", lender=lender))


def sign_in_form(desk: Desk) -> None:
    _back_from_provider(desk)
    st.title(Text("shell.page.sign-in"), anchor=False)
    with st.form("sign-in"):
        username = st.text_input(Text("shell.username"), max_chars=64, autocomplete="username")
        password = st.text_input(
            Text("shell.password"), type="password", max_chars=1000, autocomplete="current-password"
        )
        code = st.text_input(Text("shell.second-factor"), max_chars=40, autocomplete="one-time-code")
        sent = st.form_submit_button(Text("shell.sign-in"), type="primary")
    if sent:
        _start(lambda: gate.sign_in(desk, username, password, session.address(), session.visitor(), code))
    if _has_provider():
        st.button(Text("shell.sign-in-by-provider"), on_click=st.login)
    blocks.aside(Text("shell.adding-accounts"))


def _has_provider() -> bool:
    return st.secrets.load_if_toml_exists() and "auth" in st.secrets


def _known_to_provider() -> bool:
    return _has_provider() and bool(st.user.get("is_logged_in"))


def _back_from_provider(desk: Desk) -> None:
    """On the page and not in the sidebar, where a phone would hide a refusal."""
    if _known_to_provider():
        _start(lambda: gate.sign_in_by_provider(desk, st.user.to_dict(), _user_info))
        st.button(Text("shell.start-again"), on_click=st.logout)


def _user_info() -> dict[str, Any]:
    auth = st.secrets["auth"]
    return provider.user_info(auth.get("default", auth)["server_metadata_url"], st.user.tokens.get("access"))


def _start(enter: Callable[[], str]) -> None:
    with refusing(Text("shell.not-signed-in")):
        st.session_state["token"] = enter()
        st.rerun()


def signed_in(desk: Desk) -> None:
    """Who is here, in the sidebar."""
    if desk.actor.role == "visitor":
        return
    tabs.keep(desk.actor)
    if desk.actor.name:
        blocks.aside(Text("shell.signed-in", name=desk.actor.name, role=Text(f"desk.role.{desk.actor.role}")))
    if st.button(Text("shell.sign-out"), icon=":material/logout:"):
        gate.sign_out(desk, session.token() or "")
        if _known_to_provider():
            st.logout()
            st.stop()
        menu.open_page("start")


def role_switch(desk: Desk) -> None:
    now = demo.code_of(desk.actor)  # in the key too, or the browser would send back its old choice
    codes = [demo.code_of(actor) for actor in demo.roles(session.visitor(), desk.exposed)]
    names: dict[str, str] = {code: Text(f"shell.demo-role.{code}") for code in _DEMO_ROLES}
    label = Text("shell.your-role")
    role = st.selectbox(label, codes, codes.index(now), names.__getitem__, f"role {now}")
    if role != now:
        demo.take_role(desk.workspace, session.visitor(), role)
        menu.open_page("start")


def not_for_you(desk: Desk, roles: Sequence[str]) -> None:
    st.title(Text("shell.other-role" if session.venue() == "demo" else "shell.not-your-page"), anchor=False)
    audiences: dict[str, str] = {role: Text(f"shell.page-for.{role}") for role in _AUDIENCES}
    blocks.banner("info", audiences[roles[0]])
    if session.venue() != "demo":
        return
    fitting = [demo.code_of(actor) for actor in demo.roles(session.visitor(), desk.exposed) if actor.role in roles]
    if fitting:
        labels: dict[str, str] = {code: Text(f"shell.go-on-as.{code}") for code in _DEMO_ROLES}
        arguments = desk.workspace, session.visitor(), fitting[0]
        st.button(labels[fitting[0]], type="primary", on_click=demo.take_role, args=arguments)


def not_here(venue: menu.Venue) -> None:
    st.title(Text("shell.not-your-page"), anchor=False)
    blocks.banner("info", Text(f"shell.not-here.{venue}"))
