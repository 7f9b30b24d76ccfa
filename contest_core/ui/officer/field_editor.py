"""Review the description of the data, field by field or as its file."""

from functools import partial
from typing import Any

import streamlit as st

from contest_core.datasets.review import gaps
from contest_core.desk import Desk, past_loans
from contest_core.schema import Field
from contest_core.ui import blocks
from contest_core.ui.blocks import chip, tag
from contest_core.ui.inputs import bound
from contest_core.ui.officer import description_file, proposal_list

_KINDS = {"number": "A number", "ordered": "Levels, in order", "unordered": "Levels, in no order"}
_USES = {"model": "Shown to the model", "evidence": "Held back as evidence", "record": "Only in the record"}
_CHANGES = {"": "Cannot be changed", "up": "Can be raised", "down": "Can be lowered", "any": "Can be changed"}
#: A limit that the lender sets is no longer an inferred one.
_LIMITS = {"minimum": "bounds", "maximum": "bounds", "may_be_blank": "filled"}


def review(desk: Desk) -> None:
    dataset = desk.workspace.described
    about, fields = dataset.about, {field.name: field for field in dataset.schema.fields}
    blocks.say(
        tag("strong", about.title),
        f": {len(dataset.rows):,} loans. {dataset.repaid.mean():.0%} were repaid, which is {about.target} = "
        f"{about.good}.",
    )
    blocks.remarks([*st.session_state.get("table-notes", []), *gaps(about)])
    proposal_list.show(desk)
    blocks.table(["Field", "Holds", "Use"], [(field.label, _holds(field), _marks(field)) for field in fields.values()])
    if name := st.selectbox(
        "Change a field, by its column", list(fields), index=None, key="edited", bind="query-params"
    ):
        with st.container(border=True):
            _editor(desk, fields[name])
    with st.expander("Edit the whole description, with the starter rules"):
        description_file.editor(desk)


def _holds(field: Field) -> str:
    labels = [level.label for level in field.levels]
    levels = (" < " if field.has_order else ", ").join([*labels[:6], *(["…"] if labels[6:] else [])])
    values = levels or f"{field.show(field.minimum)} to {field.show(field.maximum)}"
    values = f"expected: {values}" if "bounds" in field.inferred and not levels else values
    return values + (f", or {field.show(None)}" if field.may_be_blank else "")


def _marks(field: Field) -> blocks.Html:
    marks = {"protected": field.protected, "irrelevant": not field.relevant, "changeable": field.change}
    return tag("span", _USES[field.use], " ", *(chip(name) for name, shown in marks.items() if shown))


def _editor(desk: Desk, field: Field) -> None:
    def save(name: str, value: Any) -> None:
        stated = {"inferred": [limit for limit in field.inferred if limit != _LIMITS[name]]} if name in _LIMITS else {}
        past_loans.change_field(desk, field.name, {name: (value or None) if name == "change" else value} | stated)

    def edit(widget: Any, label: str, name: str, **options: Any) -> None:
        value = getattr(field, name)
        bound(widget, label, f"{field.name} {name}", "" if value is None else value, partial(save, name), **options)

    def menu(label: str, name: str, names: dict[str, str]) -> None:
        edit(st.selectbox, label, name, options=list(names), format_func=names.get)

    edit(st.text_input, "Its name, as applicants read it", "label", max_chars=100)
    with st.container(horizontal=True):
        menu("Kind", "kind", _KINDS)
        menu("Use", "use", _USES)
        menu("By the applicant", "change", _CHANGES)
    with st.container(horizontal=True):
        edit(st.checkbox, "Protected", "protected")
        edit(st.checkbox, "Bears on repayment", "relevant")
        edit(st.checkbox, "May be blank", "may_be_blank")
    if field.levels:
        lines = "\n".join(f"{level.code} = {level.label}" for level in field.levels)
        label = "Its levels, lowest first, each as: code = label"
        bound(
            st.text_area, label, f"{field.name} levels", lines, lambda text: save("levels", _levels(text)), height=160
        )
    else:
        with st.container(horizontal=True):
            edit(st.text_input, "Unit", "unit", max_chars=20)
            edit(st.number_input, "Lowest possible", "minimum", format="%g")
            edit(st.number_input, "Highest possible", "maximum", format="%g")
    blocks.aside(
        "Each change is saved at once. Kind, use and the order of levels apply from the next model on. Limits that "
        "Contest inferred refuse no record, and those that you set do."
    )


def _levels(text: str) -> list[dict[str, str]]:
    parts = (line.partition(" = ") for line in text.splitlines() if line.strip())
    return [{"code": code.strip(), "label": label.strip() or code.strip()} for code, _, label in parts]
