import streamlit as st

from contest_core.cases.wording import day
from contest_core.services.desk import decisions
from contest_core.ui import blocks, session
from contest_core.ui.inputs import refusing

desk = session.desk()
st.title("Access codes", anchor=False)
blocks.say("A code lets one applicant see and dispute one decision. Print it in the letter of refusal.", kind="lead")
if desk.demo:
    blocks.banner("info", "The demo needs no codes.", "They open a decision in desk mode: contest serve --mode desk")
    st.stop()

with st.form("issue"):
    application = st.text_input("Application id", max_chars=100)
    blocks.aside("A new code replaces the old one. Give it only to the person whom the decision is about.")
    sent = st.form_submit_button("Issue a code", type="primary")
if sent:
    with refusing("No code was issued."):
        (code,) = decisions.issue_codes(desk, [application])
        blocks.banner("yes", code.code, f"It is valid until {day(code.expires)}, and is shown this once.")
