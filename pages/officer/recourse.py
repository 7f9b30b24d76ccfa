import streamlit as st

from contest_core.ui import blocks, session
from contest_core.ui.officer import lab
from contest_core.wording import Text

desk = session.desk()
st.title(Text("lab.title"), anchor=False)
blocks.say(Text("lab.lead"), kind="lead")
chosen = lab.choices(desk)
place, tab = blocks.tabs("study", Text("lab.tab.compare"), Text("lab.tab.dynamics"), Text("lab.tab.training"))
studies = (lab.compare, lab.simulate, lab.train)
with tab:
    studies[place](desk, chosen)
