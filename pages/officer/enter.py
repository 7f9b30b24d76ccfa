import streamlit as st

from contest_core.ui import blocks, session
from contest_core.ui.inputs import refusing
from contest_core.ui.officer import by_post
from contest_core.wording import Text

st.title(Text("shell.page.enter"), anchor=False)
blocks.say(Text("desk.post.lead"), kind="lead")
if application := st.text_input(Text("desk.codes.application"), max_chars=100).strip():
    with refusing():
        by_post.dispute(session.desk(), application)
