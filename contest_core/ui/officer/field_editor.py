"""Review the description of the data, field by field or as its file."""

from functools import partial
from typing import Any, Literal

import streamlit as st

from contest_core.datasets.confirmation import Movement, movement_of
from contest_core.datasets.review import gaps
from contest_core.desk import Desk
from contest_core.desk.models import past_loans
from contest_core.schema import Field
from contest_core.ui import blocks
from contest_core.ui.blocks import chip, tag
from contest_core.ui.inputs import bound
from contest_core.ui.officer import changeability, description_file, dictionary_file, formulas, proposal_list
from contest_core.wording import Text

_Box = Literal["label", "note", "kind", "use", "protected", "relevant", "may_be_blank", "unit", "minimum", "maximum"]
_MOST_LEVELS = 6
#: A limit that the lender sets is no longer an inferred one.
_LIMITS = {"minimum": "bounds", "maximum": "bounds", "may_be_blank": "filled"}


def review(desk: Desk) -> None:
    dataset = desk.workspace.described
    about = dataset.about
    fields = {field.name: field for field in dataset.schema.fields}
    size = Text(
        "describing.size", loans=len(dataset.rows), share=dataset.repaid.mean(), target=about.target, good=about.good
    )
    blocks.say(tag("strong", about.title), ": ", size)
    blocks.remarks([*st.session_state.get("table-notes", []), *gaps(about)])
    proposal_list.show(desk)
    changeability.review(desk)
    st.subheader(Text("describing.fields-title"), anchor=False)
    dictionary_file.exchange(desk)
    formulas.edit(desk)
    blocks.table(
        [Text("describing.heading.field"), Text("describing.heading.holds"), Text("describing.heading.use")],
        [(field.label, _holds(field), _marks(field)) for field in fields.values()],
    )
    if name := st.selectbox(
        Text("describing.choose-field"), list(fields), index=None, key="edited", bind="query-params"
    ):
        with st.container(border=True):
            _editor(desk, fields[name])
    with st.expander(Text("describing.file.edit")):
        description_file.editor(desk)


def _holds(field: Field) -> str:
    if field.formula:
        return f"= {field.formula}"
    if field.levels:
        labels = [level.label for level in field.levels]
        if len(labels) > _MOST_LEVELS:
            labels = [*labels[:_MOST_LEVELS], "…"]
        separator = " < " if field.has_order else ", "
        values = separator.join(labels)
    else:
        span = "expected" if "bounds" in field.inferred else "range"
        values = Text(f"describing.holds.{span}", low=field.show(field.minimum), high=field.show(field.maximum))
    if field.may_be_blank:
        return Text("describing.holds-or-blank", values=values, blank=field.show(None))
    return values


def _marks(field: Field) -> blocks.Markup:
    chips = []
    if field.protected:
        chips.append(chip(Text("describing.chip.protected")))
    if not field.relevant:
        chips.append(chip(Text("describing.chip.irrelevant")))
    if movement_of(field) is not Movement.FIXED:
        chips.append(chip(Text("describing.chip.changeable")))
    return tag("span", Text(f"describing.option.use.{field.use}"), " ", *chips)


def _menus() -> dict[_Box, dict[str, Text]]:
    return {
        "kind": {kind: Text(f"describing.option.kind.{kind}") for kind in ("number", "ordered", "unordered")},
        "use": {use: Text(f"describing.option.use.{use}") for use in ("model", "evidence", "record")},
    }


def _editor(desk: Desk, field: Field) -> None:
    def save(name: str, value: Any) -> None:
        changes = {name: value}
        if name in _LIMITS:
            changes["inferred"] = [limit for limit in field.inferred if limit != _LIMITS[name]]
        past_loans.change_field(desk, field.name, changes)

    def edit(widget: Any, name: _Box, **options: Any) -> None:
        label = Text(f"describing.box.{name}")
        value = getattr(field, name)
        if value is None:
            value = ""
        bound(widget, label, f"{field.name} {name}", value, partial(save, name), **options)

    edit(st.text_input, "label", max_chars=100)
    edit(st.text_input, "note", max_chars=1000)
    with st.container(horizontal=True):
        for name, options in _menus().items():
            edit(st.selectbox, name, options=options)
    with st.container(horizontal=True):
        edit(st.checkbox, "protected")
        edit(st.checkbox, "relevant")
        edit(st.checkbox, "may_be_blank")
    if field.levels:
        lines = "\n".join(f"{level.code} = {level.label}" for level in field.levels)
        label = Text("describing.levels")
        bound(
            st.text_area, label, f"{field.name} levels", lines, lambda text: save("levels", _levels(text)), height=160
        )
    else:
        with st.container(horizontal=True):
            edit(st.text_input, "unit", max_chars=20)
            edit(st.number_input, "minimum", format="%g")
            edit(st.number_input, "maximum", format="%g")
    if not (field.levels or field.formula):
        lines = "\n".join(f"{level.code} = {level.label}" for level in field.special)
        label = Text("describing.special")
        bound(st.text_area, label, f"{field.name} special", lines, lambda text: save("special", _levels(text)))
    blocks.aside(Text("describing.saved-at-once"))


def _levels(text: str) -> list[dict[str, str]]:
    parts = (line.partition(" = ") for line in text.splitlines() if line.strip())
    return [{"code": code.strip(), "label": label.strip() or code.strip()} for code, _, label in parts]
