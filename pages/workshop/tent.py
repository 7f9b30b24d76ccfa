import streamlit as st

from contest_core.ui.workshop import frame
from contest_core.ui.workshop import tent as panels
from contest_core.wording import Text
from contest_core.workshop.lessons.tent import COUNTEREXAMPLES, Tent

frame.heading("lesson-2", Text("lessons.tent.story"))
worlds = [Tent(x) for x in COUNTEREXAMPLES.values()]
prediction = frame.predict("lesson-2", Text("lessons.tent.question"), frame.out_of_three())
conflicts = sum(bool(w.verdict.findings) for w in worlds)
neighbours = sum(w.wrong_nearby for w in worlds)
moral = Text("lessons.tent.moral", conflicts=conflicts, neighbours=neighbours)
prediction.reveal([sum(world.wrong_for_you for world in worlds)], moral)
st.header(Text("lessons.move-things"), anchor=False)
panels.picture(panels.controls())
frame.close("lesson-2", Text("lessons.tent.discuss"))
