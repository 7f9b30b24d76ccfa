import streamlit as st

from contest_core.ui.officer import lab
from contest_core.ui.workshop import cheap_advice as panels
from contest_core.ui.workshop import frame

frame.heading(
    "lesson-6",
    "A lender tells refused people what to change. They do it, get their loans, and are recorded as good customers. "
    "Then the model learns from them.",
)
answers = {"wachter": "The least change that gets an approval", "gravitational": "Becoming like those who repaid"}
guess = frame.predict("lesson-6", "Which advice changes the model more for everybody else?", list(answers.values()))
with st.spinner("Playing the rounds"):
    shifts = {method: panels.after(method)["model_shift"] for method in answers}
frame.reveal(
    guess,
    [answers[max(shifts, key=shifts.__getitem__)]],
    *(f"{answers[method]} moves other people's scores by {shift:.3f}." for method, shift in shifts.items()),
    "Good customers who sit on the threshold pull it towards those who do not repay.",
)
panels.boundary()
st.header("Six ways to give advice", anchor=False)
lab.paths("network")
frame.close("lesson-6", "Advice that spares the model asks more of the applicant. Who should bear that cost?")
