"""Every page, and who may open it. The services check again."""

from typing import Literal, NamedTuple

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from contest_core.desk.access import STAFF, Role
from contest_core.paths import APP_FOLDER, ASSETS

#: Where a visitor is: at a lender's desk, in the demo, or in a class on the demo's server.
Venue = Literal["desk", "demo", "class"]
_OUTSIDE_CLASS: tuple[Venue, ...] = ("desk", "demo")
_ANYONE: tuple[Role, ...] = ("applicant", *STAFF, "teacher")


class Entry(NamedTuple):
    title: str
    icon: str
    #: The file under `pages`.
    script: str
    roles: tuple[Role, ...]
    section: str = ""
    listed: bool = True
    venues: tuple[Venue, ...] = ("desk", "demo", "class")

    def is_listed(self, role: Role, venue: Venue) -> bool:
        """Anyone in the demo may open a lesson, but only a teacher's or student's menu is lengthened by them."""
        wanted = self.section != "Lessons" or role == "teacher" or venue == "class"
        return self.listed and wanted and role in self.roles and venue in self.venues


def _applicant(title: str, icon: str, script: str, section: str = "Check the decision") -> Entry:
    return Entry(title, icon, f"applicant/{script}", ("applicant",), section)


def _lesson(title: str, icon: str, script: str) -> Entry:
    return Entry(title, icon, f"workshop/{script}", _ANYONE, "Lessons", venues=("demo", "class"))


#: By address.
PAGES = {
    "class": Entry("My class", "school", "workshop/my_class", ("applicant", "officer"), venues=("class",)),
    "teach": Entry("Classroom", "school", "workshop/teach", ("teacher",), venues=("demo",)),
    "join": Entry("Join a class", "login", "workshop/join", _ANYONE, listed=False, venues=("demo", "class")),
    "start": _applicant("Start", "home", "start")._replace(venues=_OUTSIDE_CLASS),
    "decision": _applicant("My decision", "description", "decision"),
    "intuitions": _applicant("My intuitions", "lightbulb", "intuitions"),
    "explanations": _applicant("Explanations", "search", "explanations"),
    "corrections": _applicant("Correct my data", "edit", "corrections"),
    "opinions": _applicant("Second opinions", "groups", "opinions"),
    "evidence": _applicant("New evidence", "note_add", "evidence"),
    "verdict": _applicant("Verdict", "balance", "verdict"),
    "dispute": _applicant("File a dispute", "send", "dispute", "Dispute it"),
    "my-case": _applicant("My case", "folder", "my_case", "Dispute it"),
    "queue": Entry("Queue", "inbox", "officer/queue", STAFF, "Disputes"),
    "case": Entry("Case", "folder", "officer/case", STAFF, "Disputes", listed=False),
    "overview": Entry("Overview", "monitoring", "officer/overview", STAFF, "Disputes", venues=_OUTSIDE_CLASS),
    "codes": Entry("Decisions and codes", "key", "officer/codes", STAFF, "Disputes", venues=_OUTSIDE_CLASS),
    "audit": Entry("Audit", "fact_check", "officer/audit", STAFF, "Oversight", venues=_OUTSIDE_CLASS),
    "fairness": Entry("Fairness", "diversity_3", "officer/fairness", STAFF, "Oversight", venues=_OUTSIDE_CLASS),
    "recourse": Entry("Recourse lab", "science", "officer/recourse", STAFF, "Oversight", venues=_OUTSIDE_CLASS),
    "data": Entry("Data and model", "database", "officer/data", ("admin",), "Admin", venues=_OUTSIDE_CLASS),
    "settings": Entry("Settings", "settings", "officer/settings", ("admin",), "Admin", venues=_OUTSIDE_CLASS),
    "sign-in": Entry("Staff sign-in", "login", "public/sign_in", ("visitor",)),
    "lesson-1": _lesson("Three conflicts", "counter_1", "figure_one"),
    "lesson-2": _lesson("Wrong somewhere, right for you", "counter_2", "tent"),
    "lesson-3": _lesson("Which evidence finds mistakes?", "counter_3", "real_mistakes"),
    "lesson-4": _lesson("Nine out of ten is not 90%", "counter_4", "nine_of_ten"),
    "lesson-5": _lesson("Salary and dogs", "counter_5", "salary_and_dogs"),
    "lesson-6": _lesson("Cheap advice", "counter_6", "cheap_advice"),
}
LESSONS = [name for name, entry in PAGES.items() if entry.section == "Lessons"]


def first_page(role: Role, venue: Venue) -> str:
    return "class" if venue == "class" else {"applicant": "start", "teacher": "teach"}.get(role, "queue")


def page(name: str, *, visible: bool = True) -> st.Page:
    entry = PAGES[name]
    return st.Page(
        APP_FOLDER / "pages" / f"{entry.script}.py",
        title=entry.title,
        icon=f":material/{entry.icon}:",
        url_path=name,
        default=name == "start",
        visibility="visible" if visible else "hidden",
    )


def navigate(role: Role, venue: Venue) -> tuple[str, st.Page]:
    """All pages are registered, so that a deep link can ask for a sign-in. The menu lists the role's own."""
    sections: dict[str, list[st.Page]] = {}
    for name, entry in PAGES.items():
        visible = entry.is_listed(role, venue) or (name, role) == ("start", "visitor")
        section = entry.section if visible and role != "visitor" else ""
        sections.setdefault(section, []).append(page(name, visible=visible))
    chosen = st.navigation(sections, expanded=True)
    st.sidebar.html(f"<script>{(ASSETS / 'menu.js').read_text()}</script>", unsafe_allow_javascript=True)
    for _ in range(st.session_state.get("switches", 0) % 4):  # a fragment is known by its place: see `open_page`
        st.empty()
    return chosen.url_path or "start", chosen


def open_page(name: str, **query: str) -> None:
    """Until the browser hears of the switch, its timers ask for the old page's fragments. To answer one would blank
    the new page. Streamlit ignores fragments that it does not know, so these are forgotten and the next get new places.
    """
    if context := get_script_run_ctx():
        context.fragment_storage.clear()
    st.session_state["switches"] = st.session_state.get("switches", 0) + 1
    st.switch_page(page(name), query_params=query)


def go_to(name: str, label: str, *, primary: bool = True) -> None:
    if st.button(label, type="primary" if primary else "secondary"):
        open_page(name)
