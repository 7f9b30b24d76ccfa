"""Every page, and who may open it. The services check again."""

from typing import NamedTuple

import streamlit as st

from contest_core.paths import APP_FOLDER
from contest_core.services.desk.access import STAFF, Role


class Entry(NamedTuple):
    title: str
    icon: str
    #: The file under `pages`.
    script: str
    roles: tuple[Role, ...]
    section: str = ""
    listed: bool = True


def _applicant(title: str, icon: str, script: str, section: str = "Check the decision") -> Entry:
    return Entry(title, icon, f"applicant/{script}", ("applicant",), section)


#: By address.
PAGES = {
    "start": _applicant("Start", "home", "start"),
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
    "overview": Entry("Overview", "monitoring", "officer/overview", STAFF, "Disputes"),
    "codes": Entry("Decisions and codes", "key", "officer/codes", STAFF, "Disputes"),
    "audit": Entry("Audit", "fact_check", "officer/audit", STAFF, "Oversight"),
    "data": Entry("Data and model", "database", "officer/data", ("admin",), "Admin"),
    "settings": Entry("Settings", "settings", "officer/settings", ("admin",), "Admin"),
    "sign-in": Entry("Staff sign-in", "login", "public/sign_in", ("visitor",)),
}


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


def navigate(role: Role) -> tuple[str, st.Page]:
    """All pages are registered, so that a deep link can ask for a sign-in. The menu lists the role's own."""
    sections: dict[str, list[st.Page]] = {}
    for name, entry in PAGES.items():
        visible = (entry.listed and role in entry.roles) or (name, role) == ("start", "visitor")
        section = entry.section if visible and role != "visitor" else ""
        sections.setdefault(section, []).append(page(name, visible=visible))
    chosen = st.navigation(sections, expanded=True)
    return chosen.url_path or "start", chosen


def open_page(name: str, **query: str) -> None:
    st.switch_page(page(name), query_params=query)


def go_to(name: str, label: str, *, primary: bool = True) -> None:
    if st.button(label, type="primary" if primary else "secondary"):
        open_page(name)
