import streamlit as st

from contest_core.ui import menu, session
from contest_core.ui.workshop import student
from contest_core.wording import Text

if place := session.place():
    st.title(Text("classroom.my-class"), anchor=False)
    student.reveal(place)
    if place.seat.brief:
        student.brief(place, place.seat.brief)
    else:
        student.duties(place)
    st.header(Text("classroom.lessons"), anchor=False)
    with st.container(gap="xsmall"):
        for name in menu.LESSONS:
            st.page_link(menu.page(name))
    student.leaving(place)
