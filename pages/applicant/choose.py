import streamlit as st

from contest_core.ui import session
from contest_core.ui.applicant import choosing
from contest_core.wording import Text

st.title(Text("shell.page.choose"), anchor=False)
choosing.choices(session.journey())
