import streamlit as st

from contest_core.ui.workshop import frame
from contest_core.ui.workshop import tent as panels
from contest_core.workshop.lessons.tent import COUNTEREXAMPLES, Tent

frame.heading(
    "lesson-2",
    "In this made-up world we know the truth: a person's chance of repaying is one number, x. The model has learned it "
    "badly. Its score rises too fast, and then falls again.",
)
worlds = [Tent(x) for x in COUNTEREXAMPLES.values()]
answers = ["None of them", "One", "Two", "All three"]
question = "Three people each find a true conflict with a true rule. How many of them were decided wrongly?"
guess = frame.predict("lesson-2", question, answers)
frame.reveal(
    guess,
    [answers[sum(world.wrong_for_you for world in worlds)]],
    f"Of the three, {sum(bool(world.verdict.findings) for world in worlds)} have a conflict, and "
    f"{sum(world.wrong_nearby for world in worlds)} have a neighbour who is decided wrongly.",
)
st.header("Move things", anchor=False)
panels.picture(panels.controls())
frame.close("lesson-2", "Find a person who is decided wrongly, and has no twin. What does a missing twin prove?")
