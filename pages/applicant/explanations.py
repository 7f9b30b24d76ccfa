import streamlit as st

from contest_core.judging.rules import RuleResult
from contest_core.ui import blocks, session
from contest_core.ui.applicant import anchor, counterfactuals, direction, steps
from contest_core.wording import Text

journey = session.journey()
account = steps.begin("explanations")
with blocks.on_its_own("conflicts"), st.spinner(Text("explanations.testing")):
    counts = {result.value: sum(tested.result is result for tested in account.rules) for result in RuleResult}
    headline = Text("explanations.results", **counts)
    blocks.banner("info", headline, Text("explanations.conflict-meaning"))

titles = Text("explanations.changes-tab"), Text("explanations.direction-tab"), Text("explanations.anchor-tab")
place, tab = blocks.tabs("view", *titles)
with tab:
    with blocks.on_its_own("explanations"):
        (counterfactuals, direction, anchor)[place].panel(journey, account)
    if place == 2:  # its settings may be what mends it
        anchor.workings(journey, account.inquiry)
steps.onward()
