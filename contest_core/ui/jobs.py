"""A button for long work, its progress, and what came of it."""

import streamlit as st

from contest_core.desk import Desk
from contest_core.ui import blocks
from contest_core.ui.inputs import refusing
from contest_core.wording import Text
from contest_core.wording.text import on_page
from contest_core.workspace.jobs import Job, Work

#: All that adds a model version takes turns, since each takes the next free name.
MODELS = "models"


def offer(desk: Desk, lane: str, job: Job, label: str, work: Work, *, failed: str, primary: bool = True) -> None:
    """`work` runs outside the page, so it must not use Streamlit."""
    jobs = desk.workspace.jobs
    if st.button(label, type="primary" if primary else "secondary", disabled=bool(jobs.running(lane))):
        with refusing(Text("workspace.job-not-started")):
            jobs.start(lane, job, work)
            st.rerun()
    if not (latest := jobs.latest.get(lane)):
        return
    if not latest.ended.is_set():
        _progress(latest)
    elif latest.subject == job.subject and latest.error:
        blocks.refusal(latest.error, failed)
    elif latest.subject == job.subject and latest.result:
        blocks.banner("yes", *map(on_page, latest.result))


@st.fragment(run_every=1)
def _progress(job: Job) -> None:
    if job.ended.is_set():
        st.rerun()
    done, total = job.progress
    label = Text("workspace.job-progress" if total else "workspace.job-runs", title=job.title, done=done, total=total)
    st.progress(min(1.0, done / (total or 1)), label)
