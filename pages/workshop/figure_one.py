import streamlit as st

from contest_core.inquiry.account import Account
from contest_core.ui import session
from contest_core.ui.workshop import figure_one as panels
from contest_core.ui.workshop import frame
from contest_core.wording import Text
from contest_core.workshop.lessons.figure_one import ANCHOR_ROW, TWIN_ROW, figure_one

frame.heading("lesson-1", Text("lessons.paper.story"))
answers = {True: Text("lessons.paper.answer.yes"), False: Text("lessons.paper.answer.no")}
prediction = frame.predict("lesson-1", Text("lessons.paper.question"), answers)
one = figure_one(session.workspace())
with st.spinner(Text("lessons.paper.assessing")):
    levels = {TWIN_ROW: Account(one.twin_case).verdict.level, ANCHOR_ROW: Account(one.anchor_case).verdict.level}
verdicts = [
    Text("lessons.paper.verdict", row=row, verdict=Text(f"verdict.rung.{level}")) for row, level in levels.items()
]
prediction.reveal([bool(Account(one.twin_case).verdict.strong_findings)], *verdicts, Text("lessons.paper.moral"))
panels.twin(one)
panels.direction(one)
panels.reason(one)
panels.dashboard(one)
panels.figures(one)
frame.close("lesson-1", Text("lessons.paper.discuss"))
