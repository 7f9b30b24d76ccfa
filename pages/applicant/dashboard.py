import streamlit as st

from contest_core.ui import session
from contest_core.ui.applicant import choosing, further, steps
from contest_core.ui.dashboard import screen
from contest_core.ui.dashboard.hands import ApplicantHands
from contest_core.wording import Text

journey = session.journey()
if board := journey.board(session.history()):
    steps.heading("dashboard")
    screen.draw(board, ApplicantHands(journey))
    further.panels(journey, board.account)
else:
    st.title(Text("shell.page.choose"), anchor=False)
    choosing.choices(journey)
