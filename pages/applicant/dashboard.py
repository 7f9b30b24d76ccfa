import streamlit as st

from contest_core.desk import disputes
from contest_core.ui import case_facts, session
from contest_core.ui.applicant import choosing, steps
from contest_core.ui.dashboard import screen
from contest_core.ui.dashboard.hands import Applicant
from contest_core.wording import Text

journey = session.journey()
if not journey.given:
    choosing.follow_link(journey)
if board := journey.board:
    steps.heading("dashboard")
    case = disputes.standing(disputes.about(board.inquiry, disputes.mine(session.desk())))
    if case and (rejected := case.answered("rejected")):
        drawn = board
        board = session.kept("board without", (board, case.version), lambda: drawn.without(rejected))
    if journey.given and board.inquiry.mismatch:
        case_facts.own_reasons(journey.given.particulars)
    screen.draw(board, Applicant(journey, case=case))
else:
    st.title(Text("shell.page.dashboard"), anchor=False)
    choosing.choices(journey)
