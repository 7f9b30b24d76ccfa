"""What surrounds every page: who is here, and whether the page is for them."""

import streamlit as st

from contest_core.cases.disclosure import EVERYTHING
from contest_core.desk import Desk
from contest_core.desk.acting import require_fit_for_demo
from contest_core.errors import InputError, UnavailableError
from contest_core.paths import ASSETS
from contest_core.ui import blocks, boxes, entrance, inputs, language, menu, session, tabs
from contest_core.ui.applicant import choosing
from contest_core.ui.workshop import student
from contest_core.wording import Text

_ABOUT_ONE_APPLICANT = ("dashboard", "dispute", "intuitions", "explanations", "opinions", "evidence")
_FOR_APPLICANTS = (*_ABOUT_ONE_APPLICANT, "start", "choose", "my-case")


def run_page() -> None:
    st.set_page_config(page_icon=str(ASSETS / "icon.svg"), initial_sidebar_state=260)
    st.logo(str(ASSETS / "logo.svg"), size="large")
    st.html(ASSETS / "style.css")
    page = None
    try:
        session.workspace().use_wording()
        language.choose()
        if session.workspace().mode == "demo":
            require_fit_for_demo(session.workspace(), session.host())
        entrance.by_link()
        if not tabs.find_person():
            menu.navigate("visitor", "desk")  # keeps the address
            return
        desk = session.identify()
        inputs.save_changes()
        boxes.install(desk.actor.id)
        language.speak(translated=desk.actor.role in ("applicant", "visitor"))
        name, page = menu.navigate(desk.actor.role, session.venue())
        st.set_page_config(page_title=Text("shell.tab-title", title=page.title))
        _surroundings(desk, name)
        language.speak(translated=menu.PAGES[name].translated)
        with st.sidebar:
            language.tell_browser()
        _show(desk, name, page)
    except (InputError, UnavailableError) as error:
        if page is None:  # keep the address, so that trying again returns to it
            menu.navigate("visitor", "desk")
        if isinstance(error, InputError):
            blocks.refusal(error, Text("shell.page-refused"))
        else:
            blocks.banner("error", error.args[0], Text("shell.typing-kept"))
            st.button(Text("shell.try-again"), type="primary")


def _surroundings(desk: Desk, name: str) -> None:
    place = session.place()
    with st.sidebar:
        if menu.PAGES[name].translated:
            language.switch()
        if desk.demo and not place:
            entrance.role_switch(desk)
        elif not desk.demo:
            entrance.signed_in(desk)
        blocks.aside(desk.workspace.dataset.about.credit)
        blocks.aside(Text("verdict.no-legal-advice"))
    if place and session.reseated() and name != "class":
        menu.open_page("class")
    elif place:
        student.strip(place, name)
    elif desk.demo and student.lost_place():
        st.stop()
    elif desk.demo and "desk" in menu.PAGES[name].venues and name != "elsewhere":  # the workshop's pages file nothing
        warning = Text("shell.demo-warning")
        blocks.say(blocks.tag("strong", Text("shell.demo")), " ", warning, kind="demo")


def _show(desk: Desk, name: str, page: st.Page) -> None:
    role = desk.actor.role
    venue = session.venue()
    entry = menu.PAGES[name]
    changed_role = session.reseated() or (venue == "class" and venue in entry.venues)
    if venue == "desk" and (token := st.query_params.get("confirm")):
        entrance.confirm_address(desk, token)
    elif role == "unenrolled" and name != "account":
        menu.open_page("account")
    elif role in entry.roles and venue in entry.venues:
        if "journey" in st.session_state:
            session.journey().refresh()
        if venue == "demo" and name in _ABOUT_ONE_APPLICANT:
            choosing.follow_link(session.journey())
        disclosure = desk.workspace.settings.disclosure if name in _FOR_APPLICANTS else EVERYTHING
        with disclosure.wording():
            page.run()
    elif (name in ("start", "sign-in") and role != "visitor") or changed_role:
        menu.open_page(menu.first_page(role, venue))
    elif (name, role) == ("start", "visitor"):
        entrance.code_form(desk)
    elif (name, venue) == ("class", "demo"):
        menu.open_page("join")
    elif venue not in entry.venues:
        entrance.not_here(venue)
    elif role != "visitor":
        entrance.not_for_you(desk, entry.roles)
    elif "applicant" in entry.roles:
        entrance.code_form(desk)
    else:
        entrance.sign_in_form(desk)


def on_error(error: Exception) -> bool:
    blocks.banner("error", Text("shell.page-failed"), Text("shell.reload"))
    return True
