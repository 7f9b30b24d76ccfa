import streamlit as st

from contest_core.ui import session
from contest_core.ui.officer import settings

desk = session.desk()
st.title("Settings", anchor=False)
settings.general(desk)
settings.adopted_rules(desk)
settings.care(desk)
