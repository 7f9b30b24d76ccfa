"""The app's menu around two small pages, with a timer that asks for news on the first or on both."""

import streamlit as st

from contest_core.ui import menu


def body():
    st.title(name)
    if st.button("Follow on both"):
        st.session_state["both"] = True
    menu.go_to("dispute", "Go on")


menu.page = lambda name, **_: st.Page(body, title=name, url_path=name, default=name == "start")
name, page = menu.navigate("applicant", "demo")
if name == "start" or "both" in st.session_state:
    st.fragment(lambda: st.text("following"), run_every=0.2)()
page.run()
