"""The demo cases on the first page."""

import streamlit as st

from contest_core.journey.choosing import Choosing
from contest_core.journey.examples import Example
from contest_core.journey.journey import Journey
from contest_core.ui import blocks, menu
from contest_core.ui.applicant import steps
from contest_core.ui.inputs import confirmed
from contest_core.wording import Text


def panel(journey: Journey) -> None:
    st.header(Text("journey.demo-heading"), anchor=False)
    with st.spinner(Text("journey.demo-searching")):
        found, waiting = Choosing(journey).examples()
    for example in found:
        with st.container(border=True):
            marks = blocks.chip(example.upshot), blocks.chip(Text("journey.demo-row", row=example.row))
            blocks.say(blocks.tag("strong", example.title), " ", *marks)
            with st.container(horizontal=True, vertical_alignment="center"):
                blocks.say(example.story, kind="rule")
                _ways_in(journey, example)
    if waiting and steps.trained(journey.workspace.deployment(), "rivals", "retrained"):
        st.rerun()


def _ways_in(journey: Journey, example: Example) -> None:
    key = f"example-{example.row}"
    worked = Choosing(journey).has_worked_on(example)
    if st.button(blocks.about(Text("journey.demo-resume" if worked else "journey.demo-open"), example.title), key=key):
        if worked:
            Choosing(journey).choose_row(example.row)
        else:
            Choosing(journey).open_example(example)
        menu.open_page("dashboard")
    warning = Text("journey.demo-restart-warning", row=example.row)
    label = blocks.about(Text("journey.demo-restart"), example.title)
    if worked and confirmed(label, warning, Text("journey.demo-restart-confirm"), f"anew-{key}"):
        Choosing(journey).open_example(example)
        menu.open_page("dashboard")
