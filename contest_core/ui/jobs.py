"""A button for long work, its progress, and what came of it."""

from collections.abc import Collection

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
    """`work` runs outside the page, so it must not use Streamlit. `failed` is shown only if it added no model."""

    def versions() -> Collection[str]:
        """From which the job learns what a failure has left behind."""
        if lane == MODELS:
            return desk.workspace.versions
        return ()

    jobs = desk.workspace.jobs
    running = jobs.running(lane)
    if st.button(label, type="primary" if primary else "secondary", disabled=bool(running)):
        with refusing(Text("workspace.job-not-started")):
            jobs.start(lane, job, work, versions)
            st.rerun()
    if running:
        _progress(running)
    elif latest := jobs.latest.get((lane, job.subject)):
        _outcome(latest, failed)


def _outcome(job: Job, failed: str) -> None:
    if job.error and job.left_behind:
        blocks.refusal(job.error, Text("jobs.left-behind", models=job.left_behind, n=len(job.left_behind)))
    elif job.error:
        blocks.refusal(job.error, failed)
    elif job.result:
        blocks.banner("yes", *map(on_page, job.result))


@st.fragment(run_every=1)
def _progress(job: Job) -> None:
    if job.ended.is_set():
        st.rerun()
    done, total = job.progress
    label = Text("workspace.job-progress" if total else "workspace.job-runs", title=job.title, done=done, total=total)
    st.progress(min(1.0, done / (total or 1)), label)
