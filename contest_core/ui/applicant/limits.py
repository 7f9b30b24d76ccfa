"""A person's limits on what advice may change."""

from functools import partial
from typing import Final

import streamlit as st

from contest_core.explainers.counterfactual import Limit
from contest_core.journey.editing import Editing
from contest_core.journey.journey import Journey
from contest_core.judging.grounds.inquiry import Inquiry
from contest_core.schema import Field
from contest_core.ui import blocks
from contest_core.ui.inputs import as_text, bound, value_input
from contest_core.wording import Text, worded

_ENDS: Final = ("minimum", "maximum")
_WAYS: Final = ("up", "down")
_MOST_CHANGES = 5


def panel(journey: Journey, inquiry: Inquiry) -> None:
    limits = journey.personal.limits
    editing = Editing(journey)
    labels = {name: inquiry.schema[name].label for name in inquiry.deployment.fields}
    locked = [name for name in labels if limits.get(name, Limit()).locked]
    free = [name for name in labels if inquiry.schema[name].has_order and name not in locked]
    with st.expander(Text("explanations.limits"), key="limits"):
        menu = {"options": labels, "placeholder": Text("explanations.nothing-locked")}
        bound(st.multiselect, Text("explanations.locks"), "locks", locked, editing.lock, **menu)
        label = Text("explanations.most-changes")
        most = inquiry.options.max_changes
        ends = {"min_value": 1, "max_value": max(_MOST_CHANGES, most)}
        bound(st.slider, label, "max-changes", most, lambda count: editing.set_options(max_changes=count), **ends)
        chosen = st.selectbox(
            Text("explanations.limited-entry"),
            free,
            format_func=worded(labels).__getitem__,
            index=None,
            key="ranged",
            placeholder=Text("shell.choose"),
        )
        if chosen:
            _range(journey, inquiry.schema[chosen], limits.get(chosen, Limit()))
        if ranged := [labels[name] for name in free if limits.get(name, Limit()) != Limit()]:
            blocks.aside(Text("explanations.limited", labels=ranged))


def _range(journey: Journey, field: Field, limit: Limit) -> None:
    def save(part: str, text: str | None) -> None:
        Editing(journey).limit(field.name, **{part: text or None})

    for end in _ENDS:
        label = Text(f"explanations.limit.{end}")
        text = as_text(getattr(limit, end))
        value_input(field, label, f"{end}-{field.name}", text, partial(save, end), empty=Text("explanations.no-limit"))
    ways = {way: Text(f"explanations.only.{way}", more=field.more, less=field.less) for way in _WAYS}
    menu = {"options": ways, "index": None, "placeholder": Text("explanations.either-way")}
    label = Text("explanations.direction")
    bound(st.selectbox, label, f"direction-{field.name}", limit.direction, partial(save, "direction"), **menu)
