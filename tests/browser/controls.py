"""One page with each kind of bound control. It shows what is stored, and every write."""

import json
from functools import partial

import streamlit as st

from contest_core.ui import blocks
from contest_core.ui.inputs import bound, save_changes
from tests.browser.actions import MARKUP

MENU = {"options": ["first", "second", "third"]}
#: By label: the widget, its stored value, and its options.
CONTROLS = {
    "Threshold: above it, approved": (st.slider, 0.537, {"min_value": 0.01, "max_value": 0.99, "step": 0.01}),
    "Address or e-mail (optional)": (st.text_input, "typed", {}),
    "Why is it wrong?": (st.text_area, "my words", {}),
    "loan_amount ($)": (st.number_input, 2.5, {"min_value": 0.01}),
    "Menu": (st.selectbox, "second", MENU),
    "Optional menu": (st.selectbox, "second", MENU | {"index": None}),
    "Several": (st.multiselect, ["third"], MENU),
    "Radio": (st.radio, "second", MENU),
    "Segments": (st.segmented_control, "second", MENU),
    MARKUP: (st.checkbox, True, {}),
}
stored = st.session_state.setdefault("stored", {label: value for label, (_, value, _) in CONTROLS.items()})
writes = st.session_state.setdefault("writes", [])


def write(label, value):
    stored[label] = value
    writes.append(value)


save_changes()
st.button("Run again")
st.button("Change it elsewhere", on_click=stored.update, args=[{"Why is it wrong?": "other words"}])
for label, (widget, _, options) in CONTROLS.items():
    bound(widget, label, label, stored[label], partial(write, label), **options)
if st.session_state.get("last") != stored:  # the run that first shows a value is overtaken by the next
    st.session_state["last"] = dict(stored)
    st.rerun()
blocks.say(json.dumps(writes), kind="writes")
