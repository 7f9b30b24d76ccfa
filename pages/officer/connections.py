import streamlit as st

from contest_core.ui import session
from contest_core.ui.officer import connections
from contest_core.wording import Text

desk = session.desk()
st.title(Text("shell.page.connections"), anchor=False)
with st.container():
    connections.unsent(desk)
connections.api_keys(desk)
connections.receivers(desk)
connections.mail_server(desk)
