import streamlit as st

from contest_core.ui.workshop import frame
from contest_core.ui.workshop import salary_and_dogs as panels
from contest_core.workshop.lessons.salary_and_dogs import ENOUGH, Household

start = Household()
frame.heading(
    "lesson-5",
    f"Truly, only the salary decides: {ENOUGH} thousand euros repay the loan. But dogs are expensive, so a model has "
    f"learned to like them too. It refuses someone who earns {start.salary} thousand and has no dog.",
)
answers = ["None of them", "One", "Two", "All three"]
ways = "; ".join(f"salary {way.salary}, dogs {way.dogs}" for way in start.ways)
guess = frame.predict("lesson-5", f"The model would approve: {ways}. How many of these merely fool it?", answers)
frame.reveal(
    guess,
    [answers[sum(way.adversarial for way in start.ways)]],
    "A counterfactual is an adversarial example when the model approves it and is wrong to. A dog moves the score, "
    "and leaves the truth where it was.",
)
st.header("Move things", anchor=False)
panels.picture(panels.controls())
frame.close("lesson-5", "Should a lender tell you that two dogs would do it? What could you do with that knowledge?")
