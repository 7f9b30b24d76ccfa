import streamlit as st

from contest_core.desk.acting import STAFF
from contest_core.ui import news, session
from contest_core.ui.officer import account, settings
from contest_core.wording import Text

desk = session.desk()
st.title(Text("shell.page.account"), anchor=False)
account.factor(desk)
if desk.actor.role in STAFF:
    news.address(desk)
elif desk.actor.role == "auditor":
    settings.log(desk)
