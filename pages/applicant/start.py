import streamlit as st

from contest_core.desk.casework import disputes
from contest_core.store.drafts import KEPT_DAYS
from contest_core.ui import blocks, menu, session
from contest_core.ui.applicant import examples, my_case
from contest_core.ui.inputs import confirmed
from contest_core.ui.workshop import student
from contest_core.wording import Text

journey = session.journey()
st.title(Text("journey.title"), anchor=False)
blocks.say(Text("journey.lead"), kind="lead")
menu.go_to("dashboard", Text("journey.start" if journey.given or not journey.inquiry else "journey.continue"))

if not journey.given:
    st.page_link(menu.page("elsewhere"), icon=":material/outgoing_mail:")
    student.invitation()
    examples.panel(journey)
elif cases := disputes.mine(session.desk()):
    my_case.standing(cases[0])
    menu.go_to("my-case", Text("mycase.see-case"), primary=False)

blocks.aside(Text("journey.kept", days=KEPT_DAYS))
state = st.session_state
warning = Text("journey.forget-warning")
if confirmed(
    Text("journey.forget"), warning, Text("journey.forget-confirm"), f"forget-{state.setdefault('forgotten', 0)}"
):
    journey.forget()
    state.update(forgotten=state["forgotten"] + 1, just_forgotten=True)
    st.rerun()
if state.pop("just_forgotten", False):
    blocks.banner("info", Text("journey.forgotten"))
