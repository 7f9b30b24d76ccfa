import streamlit as st

from contest_core.ui import session
from contest_core.ui.applicant import choosing, steps
from contest_core.ui.dashboard import screen
from contest_core.ui.dashboard.hands import ApplicantHands
from contest_core.wording import Text

journey = session.journey()
if not journey.given:
    choosing.follow_link(journey)
if board := journey.board(session.history()):
    steps.heading("dashboard")
    screen.draw(board, ApplicantHands(journey))
else:
    st.title(Text("shell.page.dashboard"), anchor=False)
    choosing.choices(journey)
