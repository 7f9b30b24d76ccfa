import streamlit as st

from contest_core.ui import blocks, menu, session
from contest_core.ui.applicant import examples, further
from contest_core.ui.workshop import student
from contest_core.wording import Text

journey = session.journey()
st.title(Text("journey.title"), anchor=False)
blocks.say(Text("journey.lead"), kind="lead")
with st.container(horizontal=True):
    if journey.inquiry:
        menu.go_to("dashboard", Text("journey.continue"))
    menu.go_to("choose", Text("journey.pick"), primary=not journey.inquiry)
    if st.button(Text("journey.enter")):
        menu.open_page("choose", way=Text("journey.enter-tab"))
st.page_link(menu.page("elsewhere"), icon=":material/outgoing_mail:")
student.invitation()
examples.panel(journey)
further.forgetting(journey)
