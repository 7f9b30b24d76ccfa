"""Which review is on the page, and the queue that leads from a case to it."""

from typing import get_args

import streamlit as st

from contest_core.cases import Case
from contest_core.desk import Desk
from contest_core.oversight.fairness import referrals, reviews
from contest_core.oversight.fairness.course import Course
from contest_core.schema import Condition
from contest_core.ui import blocks
from contest_core.ui.inputs import attempt, bound, in_address, show_refusal
from contest_core.wording import Text


def start(desk: Desk, groups: list[Condition]) -> None:
    st.header(Text("fairness.mend"), anchor=False)
    if why := desk.workspace.deployment().fitting.why_not_refitted:
        blocks.banner("info", Text("fairness.no-loop"), why)
        return
    blocks.say(Text("fairness.what-a-review-is"))

    def begin() -> None:
        st.query_params["review"] = str(reviews.start(desk, groups).number)
        st.session_state["part"] = Text("fairness.tab.review")

    st.button(Text("fairness.start"), type="primary", on_click=attempt, args=("start", begin))
    show_refusal("start", Text("fairness.not-started"))


def course(desk: Desk) -> Course | None:
    known = {str(review.number): review for review in reviews.listing(desk)}
    if not known:
        why = desk.workspace.deployment().fitting.why_not_refitted
        blocks.banner("info", Text("fairness.no-review"), why or Text("fairness.how-to-start"))
        return None
    number = in_address("review", known)
    names = {
        key: Text("fairness.review-title", number=key, model=review.model_name, started=review.started)
        for key, review in known.items()
    }
    if len(known) > 1:
        label = Text("fairness.which-review")
        bound(st.selectbox, label, "which review", number, lambda n: st.query_params.update(review=n), options=names)
    found = reviews.resume(desk, int(number))
    groups = [group.words(found.deployment.schema) for group in found.review.groups]
    blocks.aside(Text("fairness.review-groups", review=names[number], groups=groups))
    blocks.aside(Text("fairness.starts-from", rows=len(found.review.pool)))
    return found


def why_referred(reason: str) -> Text:
    texts = {known: Text(f"fairness.referred.{known}") for known in get_args(referrals.Reason)}
    return texts[reason]


def referral(desk: Desk, case: Case) -> None:
    def button(label: str, reason: referrals.Reason | None, disabled: bool = False) -> None:
        st.button(
            label, disabled=disabled, on_click=attempt, args=("refer", referrals.refer, desk, case.reference, reason)
        )

    with st.expander(Text("fairness.queue")):
        show_refusal("refer")
        reason = referrals.reason_for(desk, case.reference)
        if reason:
            blocks.say(blocks.chip(Text("fairness.queued"), "good"), why_referred(reason))
            button(Text("fairness.unqueue"), None)
            return
        blocks.say(Text("fairness.what-queueing-does"))
        with st.container(horizontal=True):
            button(Text("fairness.queue-as-biased"), "biased")
            button(Text("fairness.queue-corrected"), "corrected", disabled=not referrals.verified(case))
