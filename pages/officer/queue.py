import streamlit as st

from contest_core.desk.casework import downloads
from contest_core.ui import files, session
from contest_core.ui.officer import queue, to_post
from contest_core.wording import Text

desk = session.desk()
st.title(Text("shell.page.queue"), anchor=False)
to_post.of_queue(desk)
wanted = queue.filters(desk)
queue.listing(desk, wanted)
with st.container(horizontal=True):
    files.download(Text("queue.export"), "queue.csv", lambda desk: downloads.queue_csv(desk, wanted))
    if session.venue() == "demo":
        queue.seed_button(desk)
