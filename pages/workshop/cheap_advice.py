import streamlit as st

from contest_core.ui.officer import lab
from contest_core.ui.workshop import cheap_advice as panels
from contest_core.ui.workshop import frame
from contest_core.wording import Text

frame.heading("lesson-6", Text("lessons.advice.story"))
answers = {method: Text(f"lessons.advice.answer.{method}") for method in ("wachter", "gravitational")}
prediction = frame.predict("lesson-6", Text("lessons.advice.question"), answers)
with st.spinner(Text("lessons.advice.playing")):
    shifts = {method: panels.after(method)["model_shift"] for method in answers}
prediction.reveal(
    [max(shifts, key=shifts.__getitem__)],
    *(Text("lessons.advice.shift", advice=answers[method], shift=shift) for method, shift in shifts.items()),
    Text("lessons.advice.moral"),
)
panels.boundary()
st.header(Text("lessons.advice.six-ways"), anchor=False)
lab.paths("network")
frame.close("lesson-6", Text("lessons.advice.discuss"))
