import streamlit as st

from contest_core.ui import session
from contest_core.ui.officer import settings
from contest_core.wording import Text

desk = session.desk()
st.title(Text("shell.page.settings"), anchor=False)
settings.general(desk)
settings.adopted_rules(desk)
settings.care(desk)
settings.log(desk)
