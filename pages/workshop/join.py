import streamlit as st

from contest_core.ui import menu, session
from contest_core.ui.workshop import student
from contest_core.wording import Text

if (place := session.place()) and st.query_params.get("code") == place.class_.code:
    menu.open_page("class")
st.title(Text("classroom.join-a-class"), anchor=False)
student.join_form()
