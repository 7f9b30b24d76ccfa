import streamlit as st

from contest_core.ui import blocks, elsewhere, session
from contest_core.wording import Text

today = session.desk().today
st.title(Text("shell.page.elsewhere"), anchor=False)
blocks.say(Text("elsewhere.lead"), kind="lead")
blocks.banner("info", Text("elsewhere.no-verdict"), Text("elsewhere.nothing-kept"))
if situation := elsewhere.questions(today):
    elsewhere.deadline(situation, today)
    elsewhere.letters(situation, today)
