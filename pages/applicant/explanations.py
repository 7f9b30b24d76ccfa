import streamlit as st

from contest_core.ui import blocks, session
from contest_core.ui.applicant import anchor, counterfactuals, direction, steps

journey = session.journey()
inquiry = steps.begin("explanations")
with blocks.on_its_own("The count of conflicts"), st.spinner("Testing your rules"):
    broken = sum(inquiry.explanations.conflict(rule) is not None for rule in inquiry.claims.rules)
    blocks.banner(
        "info",
        f"Of your rules, {broken or 'none'} {'conflicts' if broken < 2 else 'conflict'} with how the model treats "
        "people like you.",
        "A conflict shows that the model errs somewhere near you. It cannot show that it erred for you. The tabs "
        "below look at the model in three ways.",
    )

changes, weights, rule = st.tabs(
    ["Small changes", "Direction", "Deciding rule"], key="view", on_change="rerun", bind="query-params"
)
if weights.open:
    with weights, blocks.on_its_own("The direction"):
        direction.panel(journey, inquiry)
elif rule.open:
    with rule:
        with blocks.on_its_own("The deciding rule"):
            anchor.panel(inquiry)
        anchor.workings(journey, inquiry)
else:
    with changes, blocks.on_its_own("The small changes"):
        counterfactuals.panel(journey, inquiry)
steps.onward("explanations")
