"""The demo cases on the first page."""

import streamlit as st

from contest_core.services.journey import Journey
from contest_core.ui import blocks, menu, steps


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
                if st.button("Open this case", key=f"example-{example.row}"):
                    journey.open_example(example)
                    menu.open_page("decision")
    if waiting and steps.trained(journey.home.deployment(), "rivals", "witnesses"):
        st.rerun()
