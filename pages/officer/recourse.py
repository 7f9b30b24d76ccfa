import streamlit as st

from contest_core.ui import blocks, session
from contest_core.ui.officer import lab
from contest_core.wording import Text

desk = session.desk()
st.title(Text("lab.title"), anchor=False)
blocks.say(Text("lab.lead"), kind="lead")
chosen = lab.choices(desk)
first, second, third = st.tabs(
    [Text("lab.tab.compare"), Text("lab.tab.dynamics"), Text("lab.tab.training")],
    key="study",
    on_change="rerun",
    bind="query-params",
)
if second.open:
    with second:
        lab.simulate(desk, chosen)
elif third.open:
    with third:
        lab.train(desk, chosen)
else:
    with first:
        lab.compare(desk, chosen)
