import streamlit as st

from contest_core.grounds.judging import conflict
from contest_core.ui import blocks, session
from contest_core.ui.applicant import anchor, counterfactuals, direction, steps
from contest_core.wording import Text

journey = session.journey()
inquiry = steps.begin("explanations")
with blocks.on_its_own(Text("explanations.conflicts-panel")), st.spinner(Text("explanations.testing")):
    broken = sum(conflict(inquiry.explanations, rule) is not None for rule in inquiry.claims.rules)
    blocks.banner(
        "info",
        Text("explanations.conflicts", n=broken) if broken else Text("explanations.no-conflicts"),
        Text("explanations.conflict-meaning"),
    )

changes, weights, rule = st.tabs(
    [Text("explanations.changes-tab"), Text("explanations.direction-tab"), Text("explanations.anchor-tab")],
    key="view",
    on_change="rerun",
    bind="query-params",
)
if weights.open:
    with weights, blocks.on_its_own(Text("explanations.direction-panel")):
        direction.panel(journey, inquiry)
elif rule.open:
    with rule:
        with blocks.on_its_own(Text("explanations.anchor-panel")):
            anchor.panel(inquiry)
        anchor.workings(journey, inquiry)
else:
    with changes, blocks.on_its_own(Text("explanations.changes-panel")):
        counterfactuals.panel(journey, inquiry)
steps.onward("explanations")
