"""The queue: its filters, and one page of cases."""

from typing import Any

import streamlit as st

from contest_core.cases.case import OPEN
from contest_core.cases.wording import GROUNDS, STATUSES, STRENGTHS
from contest_core.desk import Desk, accounts, casework, seeding
from contest_core.plurals import counted
from contest_core.store.queue import Filter, Row
from contest_core.ui import blocks, menu
from contest_core.ui.applicant import steps
from contest_core.ui.blocks import chip, tag
from contest_core.ui.case_facts import due_chip, status_chip
from contest_core.ui.inputs import refusing

_SHOW: dict[Any, str] = {"pending": "Open", "overdue": "Overdue", "closed": "Closed", "all": "All"}
_SHOW |= {"erasure_requested": "Erasure requested"}
_SHOW |= STATUSES
_ORDERS = {"due": "Due first", "strength": "Strongest first", "newest": "Newest first"}
_ANYONE = "(anyone)"


def filters(desk: Desk) -> Filter:
    def choice(label: str, options: dict[Any, str]) -> Any:
        return st.selectbox(
            label,
            list(options),
            format_func=options.__getitem__,
            key=f"queue {label}",
            persist_state="session",
            width=160,
        )

    label = "Search by name, reference or application"
    search = st.text_input(label, max_chars=100, key="queue search", persist_state="session")
    people = {actor.id: actor.name for actor in accounts.colleagues(desk)}
    with st.container(horizontal=True):
        show = choice("Show", _SHOW)
        assignee = choice("Assigned to", {_ANYONE: "Anyone", "": "Nobody", desk.actor.id: ""} | people)
        least = choice("Grounds, at least", dict(enumerate(["Any", *STRENGTHS[1:]])))
        order = choice("Order", _ORDERS)
    assignee = None if assignee == _ANYONE else assignee
    return Filter(search=search, show=show, assignee=assignee, least_strength=least, order=order)


def listing(desk: Desk, wanted: Filter) -> None:
    if st.session_state.get("queue filter") != wanted:
        st.session_state.update({"queue filter": wanted, "bookmarks": [None]})
    bookmarks = st.session_state["bookmarks"]
    page = casework.page(desk, wanted, bookmarks[-1])
    if not page.rows:
        blocks.banner("info", "No open cases." if wanted == Filter() else "No case matches.")
    else:
        blocks.aside(counted(casework.total(desk, wanted), "case"))
    people = {actor.id: actor.name for actor in accounts.colleagues(desk)}
    with st.container(gap="xsmall"):
        for row in page.rows:
            _row(desk, row, people.get(row.assignee, row.assignee))
    if page.next or len(bookmarks) > 1:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Previous", disabled=len(bookmarks) == 1, on_click=bookmarks.pop)
            st.button("Next", disabled=page.next is None, on_click=bookmarks.append, args=[page.next])
            blocks.aside(f"Page {len(bookmarks)}")


def _row(desk: Desk, row: Row, assignee: str) -> None:
    strength = -row.weakness
    due = due_chip(row.due, desk.today, "Answer" if row.status in OPEN else "Erasure")
    marks = [status_chip(row.status), *([due] if row.is_open else [])]
    marks += [chip(STRENGTHS[strength], ("", "", "warn", "warn", "warn", "good", "bad")[strength])]
    marks += [chip(name) for name, on in (("Erasure requested", row.erasure_requested), ("Demo", row.demo)) if on]
    facts = [GROUNDS[row.ground] if strength not in (0, 2, 6) else "", assignee or "Not assigned"]
    title = tag(
        "p", tag("strong", row.reference), " ", row.name, tag("span", *(f" · {f}" for f in facts if f), kind="aside")
    )
    with st.container(border=True, horizontal=True, vertical_alignment="center", wrap=False):
        st.html(tag("div", title, tag("p", *marks), kind="row"))
        if row.status != "erased" and st.button("Review", key=f"open-{row.reference}"):
            st.session_state.get("seen", {}).pop(row.reference, None)
            menu.open_page("case", reference=row.reference)


def seed_button(desk: Desk) -> None:
    if steps.trained(desk.workspace.deployment(), "rivals", "retrained") and st.button("Add 12 demo cases"):
        with refusing(), blocks.progress("Assessing refused test borrowers") as report:
            seeding.seed(desk, 12, report)
            st.rerun()
