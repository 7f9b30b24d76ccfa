import streamlit as st

from contest_core.ui import blocks, session, steps
from contest_core.ui.panels import choosing, record

journey = session.journey()
inquiry = journey.inquiry
steps.heading("decision")
if inquiry is None:
    blocks.say("Pick one of the past borrowers, or enter a record yourself.")
    st.session_state["choosing"] = True

with st.expander("Choose the applicant", key="choosing", on_change="rerun", icon=":material/person_search:"):
    pick, enter = st.tabs(["Pick from the data", "Enter a record"], key="way", on_change="rerun", bind="query-params")
    if enter.open:
        with enter:
            choosing.form(journey)
    else:
        with pick:
            choosing.picker(journey)
with st.expander("Choose the model and threshold", key="modelling", icon=":material/tune:"):
    choosing.model_choice(journey)

if inquiry:
    if journey.personal.example:
        blocks.aside(
            blocks.chip("Demo case"), f" {journey.personal.example}. Follow the steps, or go straight to the verdict."
        )
    record.outcome(inquiry)
    with blocks.on_its_own("The main reasons"):
        record.main_reasons(inquiry)
    record.record(inquiry)
    steps.onward("decision")
