import streamlit as st

from contest_core.desk import downloads
from contest_core.ui import files, session
from contest_core.ui.officer import queue

desk = session.desk()
st.title("Queue", anchor=False)
wanted = queue.filters(desk)
queue.listing(desk, wanted)
with st.container(horizontal=True):
    files.download("Export this list (CSV)", "queue.csv", lambda desk: downloads.queue_csv(desk, wanted))
    if session.venue() == "demo":
        queue.seed_button(desk)
