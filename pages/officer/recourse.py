import streamlit as st

from contest_core.ui import blocks, session
from contest_core.ui.officer import lab

desk = session.desk()
st.title("Recourse lab", anchor=False)
blocks.say(
    "Is the advice that refused people get realistic, or does it only fool the model? This lab tries it out on "
    "models of its own, and never touches the active one.",
    kind="lead",
)
chosen = lab.choices(desk)
first, second, third = st.tabs(["Compare", "Dynamics", "Training"], key="study", on_change="rerun", bind="query-params")
if second.open:
    with second:
        lab.simulate(desk, chosen)
elif third.open:
    with third:
        lab.train(desk, chosen)
else:
    with first:
        lab.compare(desk, chosen)
