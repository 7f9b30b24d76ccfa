"""Which review is on the page, and the queue that leads from a case to it."""

import streamlit as st

from contest_core.cases import Case
from contest_core.cases.wording import day
from contest_core.desk import Desk
from contest_core.oversight.fairness import referrals, reviews
from contest_core.oversight.fairness.course import Course
from contest_core.schema import Condition
from contest_core.ui import blocks
from contest_core.ui.inputs import attempt, bound, show_refusal
from contest_core.verdict import phrases


def start(desk: Desk, groups: list[Condition]) -> None:
    st.header("Mend the model", anchor=False)
    if why := desk.workspace.deployment().why_not_refitted:
        blocks.banner("info", "There is no review loop for this model.", why)
        return
    blocks.say("In a review, you judge the model's closest decisions one by one, and it learns from each answer.")

    def begin() -> None:
        st.query_params["review"] = str(reviews.start(desk, groups).number)
        st.session_state["part"] = "Review"

    st.button("Start a review of these groups", type="primary", on_click=attempt, args=("start", begin))
    show_refusal("start", "No review was started.")


def course(desk: Desk) -> Course | None:
    known = {str(review.number): review for review in reviews.listing(desk)}
    if not known:
        why = desk.workspace.deployment().why_not_refitted
        blocks.banner("info", "No review has been started.", why or "Choose the groups under Overview, and start one.")
        return None
    number = wanted if (wanted := st.query_params.get("review", "")) in known else next(iter(known))
    names = {key: f"Review {key} of model {review.model_name}, {day(review.started)}" for key, review in known.items()}
    if len(known) > 1:
        options = {"options": list(names), "format_func": names.get}
        bound(st.selectbox, "Review", "which review", number, lambda n: st.query_params.update(review=n), **options)
    found = reviews.resume(desk, int(number))
    groups = phrases.listed(group.words(found.deployment.schema) for group in found.review.groups)
    blocks.aside(f"{names[number]}. The deprived group: {groups}.")
    blocks.aside(f"It starts from that model's recipe, refitted without {len(found.review.pool)} rows to ask about.")
    return found


def referral(desk: Desk, case: Case) -> None:
    def button(label: str, reason: referrals.Reason | None, disabled: bool = False) -> None:
        st.button(
            label, disabled=disabled, on_click=attempt, args=("refer", referrals.refer, desk, case.reference, reason)
        )

    with st.expander("Queue for the fairness review"):
        show_refusal("refer")
        if reason := referrals.reason_for(desk, case.reference):
            blocks.say(blocks.chip("Queued", "good"), f"{referrals.REASONS[reason]}.")
            button("Take it off the queue", None)
            return
        blocks.say("A reviewer will be asked about this record. How the dispute ends never becomes a label.")
        with st.container(horizontal=True):
            button("The explanation is biased", "biased")
            button("Queue the corrected record", "corrected", disabled=not referrals.verified(case))
