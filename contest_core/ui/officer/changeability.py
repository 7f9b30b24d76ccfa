"""The lender goes through the fields, the heaviest first, says what can change each, and confirms."""

from functools import partial

import streamlit as st

from contest_core.datasets.confirmation import Movement, movements_for
from contest_core.desk import Desk
from contest_core.desk.models import changeability
from contest_core.desk.models.changeability import Link, Mark
from contest_core.ui import blocks, session
from contest_core.ui.blocks import chip
from contest_core.ui.inputs import attempt, bound, show_refusal
from contest_core.wording import Text

#: What a year adds to a field that has just been set to move with time, until the lender says otherwise.
_MONTHS_IN_A_YEAR = 12


def review(desk: Desk) -> None:
    workspace = desk.workspace
    basis = (workspace.described.about, workspace.active)
    marks = session.kept("marks", basis, partial(changeability.marks, desk))
    st.subheader(Text("describing.change.title"), anchor=False)
    waiting = sum(not mark.confirmed for mark in marks)
    if waiting:
        blocks.banner("maybe", Text("describing.confirm.waiting", n=waiting), Text("describing.confirm.until-then"))
    else:
        blocks.banner("yes", Text("describing.confirm.complete"), Text("describing.confirm.lapses"))
    fields, effect = st.columns([3, 2], gap="medium")
    with fields:
        for mark in marks:
            _field(desk, mark)
    with effect, st.container(border=True):
        _preview(session.kept("advice preview", basis, partial(changeability.preview, desk)))
    _relations(desk, changeability.links(desk))
    if waiting:
        confirm = ["confirm fields", changeability.confirm, desk]
        st.button(Text("describing.confirm.button"), type="primary", on_click=attempt, args=confirm)
    show_refusal("confirm fields")


def _field(desk: Desk, mark: Mark) -> None:
    field = mark.field
    label: str = field.label
    if mark.weight is not None:
        label = Text("describing.change.weighed", label=field.label, weight=mark.weight)
    if field.formula:
        blocks.say(label, " ", chip(Text("describing.change.follows")))
        return
    if mark.follows:
        label = Text("describing.change.if-parts-unknown", label=label)

    def save(movement: str, per_year: float | None) -> None:
        changeability.mark(desk, field.name, Movement(movement), per_year)

    offered = dict.fromkeys([*movements_for(field), mark.movement])
    options = {movement.value: Text(f"describing.movement.{Movement(movement)}") for movement in offered}
    choose = partial(save, per_year=field.per_year or _MONTHS_IN_A_YEAR)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        bound(st.selectbox, label, f"{field.name} movement", mark.movement.value, choose, options=options)
        if mark.movement is Movement.TIME:
            rate = Text("describing.change.per-year")
            key = f"{field.name} per year"
            bound(st.number_input, rate, key, field.per_year, partial(save, Movement.TIME), format="%g", step=1.0)


def _preview(preview: changeability.Preview | None) -> None:
    if preview is None:
        blocks.say(Text("describing.preview.no-model"))
        return
    blocks.say(blocks.tag("strong", Text("describing.preview.count", advised=preview.advised, n=preview.refused)))
    if preview.examples:
        blocks.say(Text("describing.preview.examples"))
        blocks.bullets(preview.examples)


def _relations(desk: Desk, links: list[Link]) -> None:
    def save(link: Link, applies: bool) -> None:
        changeability.strike(desk, link.key, struck=not applies)

    if not links:
        blocks.aside(Text("describing.relation.none"))
        return
    blocks.say(Text("describing.relation.intro"))
    for link in links:
        bound(st.checkbox, link.words, f"relation {link.key}", not link.struck, partial(save, link))
