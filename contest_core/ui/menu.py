"""Every page, and who may open it. The desk checks again."""

import json
from typing import Literal, NamedTuple

import streamlit as st

from contest_core.desk.acting import READERS, STAFF, Role
from contest_core.paths import APP_FOLDER, ASSETS
from contest_core.streamlit_internals import forget_fragments
from contest_core.wording import Text

#: Where a visitor is: at a lender's desk, in the demo, or in a class on the demo's server.
Venue = Literal["desk", "demo", "class"]
_OUTSIDE_CLASS: tuple[Venue, ...] = ("desk", "demo")
_ANYONE: tuple[Role, ...] = ("applicant", *STAFF, "teacher")


Address = Literal[
    "class",
    "teach",
    "join",
    "start",
    "dashboard",
    "dispute",
    "my-case",
    "elsewhere",
    "choose",
    "intuitions",
    "explanations",
    "opinions",
    "evidence",
    "queue",
    "case",
    "enter",
    "overview",
    "codes",
    "audit",
    "fairness",
    "recourse",
    "data",
    "settings",
    "connections",
    "account",
    "sign-in",
    "lesson-1",
    "lesson-2",
    "lesson-3",
    "lesson-4",
    "lesson-5",
    "lesson-6",
]
Section = Literal["disputes", "oversight", "studies", "admin", "own", "lessons"]


class MenuEntry(NamedTuple):
    address: Address
    icon: str
    #: The file under `pages`.
    script: str
    roles: tuple[Role, ...]
    section: Section | None = None
    listed: bool = True
    venues: tuple[Venue, ...] = ("desk", "demo", "class")

    @property
    def title(self) -> str:
        return Text(f"shell.page.{self.address}")

    @property
    def translated(self) -> bool:
        return self.script.startswith("applicant/") or self.address in ("elsewhere", "case")

    def is_listed(self, role: Role, venue: Venue) -> bool:
        """Anyone in the demo may open a lesson, but only a teacher's or student's menu is lengthened by them."""
        wanted = self.section != "lessons" or role == "teacher" or venue == "class"
        wanted &= self.address != "elsewhere" or (role, venue) == ("applicant", "demo")
        return self.listed and wanted and role in self.roles and venue in self.venues


def _applicant(address: Address, icon: str, script: str, *, listed: bool = False) -> MenuEntry:
    """The dashboard's panels open those that are not listed."""
    return MenuEntry(address, icon, f"applicant/{script}", ("applicant",), listed=listed)


def _lesson(address: Address, icon: str, script: str) -> MenuEntry:
    return MenuEntry(address, icon, f"workshop/{script}", _ANYONE, "lessons", venues=("demo", "class"))


_ENTRIES = (
    MenuEntry("class", "school", "workshop/my_class", ("applicant", "officer"), venues=("class",)),
    MenuEntry("teach", "school", "workshop/teach", ("teacher",), venues=("demo",)),
    MenuEntry("join", "login", "workshop/join", _ANYONE, listed=False, venues=("demo", "class")),
    _applicant("start", "home", "start", listed=True)._replace(venues=("demo",)),
    _applicant("dashboard", "dashboard", "dashboard", listed=True),
    _applicant("dispute", "send", "dispute", listed=True),
    _applicant("my-case", "folder", "my_case", listed=True),
    MenuEntry(
        "elsewhere", "outgoing_mail", "public/elsewhere", (*_ANYONE, "visitor", "auditor"), venues=_OUTSIDE_CLASS
    ),
    _applicant("choose", "person_search", "choose")._replace(venues=("demo",)),
    _applicant("intuitions", "lightbulb", "intuitions"),
    _applicant("explanations", "search", "explanations"),
    _applicant("opinions", "groups", "opinions"),
    _applicant("evidence", "note_add", "evidence"),
    MenuEntry("queue", "inbox", "officer/queue", READERS, "disputes"),
    MenuEntry("case", "folder", "officer/case", READERS, "disputes", listed=False),
    MenuEntry("enter", "post_add", "officer/enter", STAFF, "disputes", venues=("desk",)),
    MenuEntry("overview", "monitoring", "officer/overview", READERS, "disputes", venues=_OUTSIDE_CLASS),
    MenuEntry("codes", "key", "officer/codes", STAFF, "disputes", venues=_OUTSIDE_CLASS),
    MenuEntry("audit", "fact_check", "officer/audit", READERS, "oversight", venues=_OUTSIDE_CLASS),
    MenuEntry("fairness", "diversity_3", "officer/fairness", STAFF, "studies", venues=_OUTSIDE_CLASS),
    MenuEntry("recourse", "science", "officer/recourse", STAFF, "studies", venues=_OUTSIDE_CLASS),
    MenuEntry("data", "database", "officer/data", ("admin",), "admin", venues=_OUTSIDE_CLASS),
    MenuEntry("settings", "settings", "officer/settings", ("admin",), "admin", venues=_OUTSIDE_CLASS),
    MenuEntry("connections", "cable", "officer/connections", ("admin",), "admin", venues=("desk",)),
    MenuEntry("account", "person", "officer/account", (*READERS, "unenrolled"), "own", venues=("desk",)),
    MenuEntry("sign-in", "login", "public/sign_in", ("visitor",)),
    _lesson("lesson-1", "counter_1", "figure_one"),
    _lesson("lesson-2", "counter_2", "tent"),
    _lesson("lesson-3", "counter_3", "real_mistakes"),
    _lesson("lesson-4", "counter_4", "nine_of_ten"),
    _lesson("lesson-5", "counter_5", "salary_and_dogs"),
    _lesson("lesson-6", "counter_6", "cheap_advice"),
)
PAGES: dict[str, MenuEntry] = {entry.address: entry for entry in _ENTRIES}
LESSONS = [name for name, entry in PAGES.items() if entry.section == "lessons"]


def first_page(role: Role, venue: Venue) -> str:
    first = {"applicant": "dashboard" if venue == "desk" else "start", "teacher": "teach", "unenrolled": "account"}
    return "class" if venue == "class" else first.get(role, "queue")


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
        heading = Text(f"shell.section.{entry.section}") if entry.section and visible and role != "visitor" else ""
        sections.setdefault(heading, []).append(page(name, visible=visible))
    chosen = st.navigation(sections, expanded=True)
    address = chosen.url_path or "start"
    script = f"{(ASSETS / 'menu.js').read_text()} startAtTop({json.dumps(address)});"
    st.sidebar.html(f"<script>{script}</script>", unsafe_allow_javascript=True)
    for _ in range(st.session_state.get("switches", 0) % 4):  # a fragment is known by its place: see `open_page`
        st.empty()
    return address, chosen


def open_page(name: str, **query: str) -> None:
    """Until the browser hears of the switch, its timers ask for the old page's fragments. To answer one would blank
    the new page. Streamlit ignores fragments that it does not know, so these are forgotten and the next get new places.
    """
    forget_fragments()
    st.session_state["switches"] = st.session_state.get("switches", 0) + 1
    st.switch_page(page(name), query_params=query)


def about_row() -> dict[str, str]:
    """In the demo, the part of the address that keeps a tab with its own applicant."""
    row = st.session_state.get("linked row")
    return {"row": row} if row else {}


def go_to(name: str, label: str, *, primary: bool = True) -> None:
    if st.button(label, type="primary" if primary else "secondary"):
        open_page(name)
