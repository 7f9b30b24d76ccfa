import streamlit as st

from contest_core.ui import session
from contest_core.ui.workshop import figure_one as panels
from contest_core.ui.workshop import frame
from contest_core.verdict import phrases
from contest_core.workshop.lessons.figure_one import figure_one

frame.heading(
    "lesson-1",
    "Two people were refused by a decision tree. Three kinds of explanation each show the model doing something that "
    "no sensible lender would. These are the cases of the paper “Explainable AI Isn't Enough!”.",
)
answers = {True: "Yes, that is enough", False: "No, that is not enough"}
question = "One of them would be approved by asking for slightly more money. Can that overturn the refusal?"
guess = frame.predict("lesson-1", question, list(answers.values()))
one = figure_one(session.workspace())
with st.spinner("Assessing both people"):
    levels = [case.verdict.level for case in (one.twin_case, one.anchor_case)]
frame.reveal(
    guess,
    [answers[levels[0].overturns]],
    *(f"The verdict for row {row}: “{phrases.RUNGS[level]}.”" for row, level in zip((929, 735), levels, strict=True)),
    "A conflict says that one of two decisions is wrong. It cannot say which: perhaps the twin should be refused.",
)
panels.twin(one)
panels.direction(one)
panels.reason(one)
panels.figures(one)
frame.close("lesson-1", "The lender answers: “You are right, we will refuse your twin too.” What can you reply?")
