import streamlit as st

from contest_core.services.examples import examples
from contest_core.store.drafts import KEPT_DAYS
from contest_core.ui import blocks, session, steps

journey = session.journey()
st.title("Refused a loan by a computer model?", anchor=False)
blocks.say(
    "Contest checks whether there are grounds to overturn the decision. Three things can do that: equally good models "
    "that disagree, wrong data, and evidence that the model never saw. In eight short steps you test all three, and "
    "learn what to do next.",
    kind="lead",
)
steps.go_to("decision", "Continue with my decision" if journey.inquiry else "Start with my decision")

st.header("Or open a demo case", anchor=False)
with st.spinner("Finding examples among past borrowers"):
    found, waiting = examples(journey.home)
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
                st.switch_page(steps.page("decision"))
if waiting and steps.trained(journey.home.deployment(), "rivals", "witnesses"):
    st.rerun()

blocks.aside(f"What you type is kept on this server for {KEPT_DAYS} days, so that a reload loses nothing.")
st.button("Delete what I typed", type="tertiary", icon=":material/delete:", on_click=journey.forget)
