import streamlit as st

from contest_core.desk import disputes
from contest_core.store.drafts import KEPT_DAYS
from contest_core.ui import blocks, menu, session
from contest_core.ui.applicant import examples, my_case
from contest_core.ui.inputs import confirmed
from contest_core.ui.workshop import student

journey = session.journey()
st.title("Refused a loan by a computer model?", anchor=False)
blocks.say(
    "Contest checks whether there are grounds to overturn the decision. Three things can do that: equally good models "
    "that disagree, wrong data, and evidence that the model never saw. In eight short steps you test all three, and "
    "learn what to do next.",
    kind="lead",
)
menu.go_to(
    "decision", "Start with my decision" if journey.is_bound or not journey.inquiry else "Continue with my decision"
)

if not journey.is_bound:
    student.invitation()
    examples.panel(journey)
elif cases := disputes.mine(session.desk()):
    my_case.standing(cases[0])
    menu.go_to("my-case", "See my case", primary=False)

blocks.aside(f"What you type and attach is kept on this server for {KEPT_DAYS} days, so that a reload loses nothing.")
state = st.session_state
warning = "Your rules, claims, words and documents are deleted for good. What you have filed or sent stays."
if confirmed("Delete what I typed", warning, "Yes, delete", f"forget-{state.setdefault('forgotten', 0)}"):
    journey.forget()
    state.update(forgotten=state["forgotten"] + 1, just_forgotten=True)
    st.rerun()
if state.pop("just_forgotten", False):
    blocks.banner("info", "What you typed and had not sent is deleted.")
