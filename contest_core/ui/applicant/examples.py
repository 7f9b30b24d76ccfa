"""The demo cases on the first page."""

import streamlit as st

from contest_core.inquiry.examples import Example
from contest_core.inquiry.journey import Journey
from contest_core.ui import blocks, menu
from contest_core.ui.applicant import steps
from contest_core.ui.inputs import confirmed


def panel(journey: Journey) -> None:
    st.header("Or open a demo case", anchor=False)
    with st.spinner("Finding examples among past borrowers"):
        found, waiting = journey.examples()
    for example in found:
        with st.container(border=True):
            blocks.say(
                blocks.tag("strong", example.title),
                " ",
                blocks.chip(example.upshot),
                blocks.chip(f"Demo, row {example.row}"),
            )
            with st.container(horizontal=True, vertical_alignment="center"):
                blocks.say(example.story, kind="rule")
                _ways_in(journey, example)
    if waiting and steps.trained(journey.workspace.deployment(), "rivals", "retrained"):
        st.rerun()


def _ways_in(journey: Journey, example: Example) -> None:
    key, worked = f"example-{example.row}", journey.has_worked_on(example)
    if st.button(blocks.about("Go on with this case" if worked else "Open this case", example.title), key=key):
        if worked:
            journey.choose_row(example.row)
        else:
            journey.open_example(example)
        menu.open_page("decision")
    warning = f"What you typed and attached for row {example.row} is deleted, and the demo case starts again."
    if worked and confirmed(blocks.about("Start afresh", example.title), warning, "Yes, start afresh", f"anew-{key}"):
        journey.open_example(example)
        menu.open_page("decision")
