import streamlit as st

from contest_core.desk import disputes
from contest_core.ui import blocks, menu, session
from contest_core.ui.applicant import filing, steps, unsent

desk, journey = session.desk(), session.journey()
st.title("File a dispute", anchor=False)
inquiry = steps.need_applicant(journey.claimed)
steps.mismatch(inquiry)
if case := disputes.standing(disputes.about(inquiry, disputes.mine(desk))):
    blocks.banner("info", f"You have disputed this decision, in case {case.reference}.")
    unsent.prompt()
    if st.button("See my case"):
        menu.open_page("my-case", reference=case.reference)
elif steps.trained(inquiry.deployment, "rivals", "retrained" if inquiry.claims.evidence else "rivals"):
    blocks.say("You may ask for a person to review the decision, whatever the verdict was.", kind="lead")
    filing.contents(journey, inquiry)
    filing.form(desk, journey, inquiry)
