"""The queue: its filters, and one page of cases."""

from typing import Any, Final, Literal, get_args

import streamlit as st

from contest_core.cases import Status
from contest_core.cases.case import OPEN
from contest_core.desk import Desk
from contest_core.desk.casework import officer_steps, reviewers, seeding
from contest_core.store.queue import ORDERS, Filter, Row
from contest_core.ui import blocks, menu
from contest_core.ui.applicant import steps
from contest_core.ui.blocks import chip, tag
from contest_core.ui.case_facts import due_chip, status_chip
from contest_core.ui.inputs import refusing
from contest_core.wording import Text

_SHOW: Final = ("pending", "overdue", "closed", "all", "erasure_requested")
_ANYONE = "(anyone)"
_STRENGTHS: Final = (0, 1, 2, 3, 4, 5, 6)
_TONES = {2: "warn", 3: "warn", 4: "warn", 5: "good", 6: "bad"}
#: The strengths that rest on no single ground.
_WITHOUT_GROUND = (0, 2, 6)
_Filter = Literal["show", "assignee", "strength", "product", "order"]


def filters(desk: Desk) -> Filter:
    def choice(name: _Filter, options: dict[Any, str]) -> Any:
        label = Text(f"queue.filter.{name}")
        key = f"queue {name}"
        return st.selectbox(label, options, 0, options.__getitem__, key, persist_state="session", width=160)

    search = st.text_input(Text("queue.search"), max_chars=100, key="queue search", persist_state="session")
    people: dict[str, str] = {_ANYONE: Text("queue.anyone"), "": Text("queue.nobody")}
    if desk.actor.role != "auditor":
        people[desk.actor.id] = ""  # puts their own name first
    people |= {actor.id: actor.name for actor in reviewers.colleagues(desk)}
    with st.container(horizontal=True):
        statuses = {status: Text(f"cases.status.{status}") for status in get_args(Status)}
        show = choice("show", {**{code: Text(f"queue.show.{code}") for code in _SHOW}, **statuses})
        assignee = choice("assignee", people)
        least = choice("strength", _strengths() | {0: Text("queue.any-strength")})
        known = {name: name for name in officer_steps.products(desk)}
        product = ""
        if known:
            product = choice("product", {"": Text("queue.any-product")} | known)
        order = choice("order", {code: Text(f"queue.order.{code}") for code in ORDERS})
    if assignee == _ANYONE:
        assignee = None
    return Filter(search=search, show=show, assignee=assignee, least_strength=least, product=product, order=order)


def _strengths() -> dict[int, Text]:
    return {strength: Text(f"cases.strength.{strength}") for strength in _STRENGTHS}


def listing(desk: Desk, wanted: Filter) -> None:
    if st.session_state.get("queue filter") != wanted:
        st.session_state.update({"queue filter": wanted, "bookmarks": [None]})
    bookmarks = st.session_state["bookmarks"]
    page = officer_steps.page(desk, wanted, bookmarks[-1])
    if not page.rows:
        blocks.banner("info", Text("queue.no-open-cases" if wanted == Filter() else "queue.no-match"))
    else:
        blocks.aside(Text("queue.count-cases", n=officer_steps.total(desk, wanted)))
    people = {actor.id: actor.name for actor in reviewers.colleagues(desk)}
    with st.container(gap="xsmall"):
        for row in page.rows:
            _row(desk, row, people.get(row.assignee, row.assignee))
    if page.next or len(bookmarks) > 1:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button(Text("queue.previous"), disabled=len(bookmarks) == 1, on_click=bookmarks.pop)
            st.button(Text("queue.next"), disabled=page.next is None, on_click=bookmarks.append, args=[page.next])
            blocks.aside(Text("queue.page", number=len(bookmarks)))


def _row(desk: Desk, row: Row, assignee: str) -> None:
    strength = row.strength
    marks = [status_chip(row.status)]
    if row.is_open:
        marks.append(due_chip(row.due, desk.today, "answer" if row.status in OPEN else "erasure"))
    marks.append(chip(_strengths()[strength], _TONES.get(strength, "")))
    if row.erasure_requested:
        marks.append(chip(Text("queue.show.erasure_requested")))
    if row.demo:
        marks.append(chip(Text("queue.demo")))
    facts: list[str] = []
    if strength not in _WITHOUT_GROUND:
        facts.append(Text(f"verdict.ground.{row.ground}"))
    facts.append(assignee or Text("queue.not-assigned"))
    about = tag("span", *(f" · {fact}" for fact in facts), kind="aside")
    title = tag("p", tag("strong", row.reference), " ", row.name, about)
    with st.container(border=True, horizontal=True, vertical_alignment="center", wrap=False):
        st.html(tag("div", title, tag("p", *marks), kind="row"))
        if row.status != "erased" and st.button(Text("queue.review"), key=f"open-{row.reference}"):
            st.session_state.get("seen", {}).pop(row.reference, None)
            menu.open_page("case", reference=row.reference)


def seed_button(desk: Desk) -> None:
    if steps.trained(desk.workspace.deployment(), "rivals", "retrained") and st.button(Text("queue.add-demo-cases")):
        with refusing(), blocks.progress(Text("queue.seeding")) as report:
            seeding.seed(desk, 12, report)
            st.rerun()
