import streamlit as st

from contest_core.ui.workshop import frame
from contest_core.ui.workshop import salary_and_dogs as panels
from contest_core.wording import Text
from contest_core.workshop.lessons.salary_and_dogs import ENOUGH, Household

start = Household()
frame.heading("lesson-5", Text("lessons.dogs.story", enough=ENOUGH, salary=start.salary))
first, second, third = (Text("lessons.dogs.household", salary=way.salary, dogs=way.dogs) for way in start.ways)
question = Text("lessons.dogs.question", first=first, second=second, third=third)
prediction = frame.predict("lesson-5", question, frame.out_of_three())
prediction.reveal([sum(way.adversarial for way in start.ways)], Text("lessons.dogs.moral"))
st.header(Text("lessons.move-things"), anchor=False)
panels.picture(panels.controls())
frame.close("lesson-5", Text("lessons.dogs.discuss"))
