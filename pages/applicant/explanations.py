import streamlit as st

from contest_core.grounds.judging import conflict
from contest_core.ui import blocks, session
from contest_core.ui.applicant import anchor, counterfactuals, direction, steps
from contest_core.wording import Text

journey = session.journey()
inquiry = steps.begin("explanations")
with blocks.on_its_own("conflicts"), st.spinner(Text("explanations.testing")):
    broken = sum(conflict(inquiry.explanations, rule) is not None for rule in inquiry.claims.rules)
    headline = Text("explanations.conflicts", n=broken) if broken else Text("explanations.no-conflicts")
    blocks.banner("info", headline, Text("explanations.conflict-meaning"))

titles = Text("explanations.changes-tab"), Text("explanations.direction-tab"), Text("explanations.anchor-tab")
place, tab = blocks.tabs("view", *titles)
with tab:
    with blocks.on_its_own("explanations"):
        (counterfactuals, direction, anchor)[place].panel(journey, inquiry)
    if place == 2:  # its settings may be what mends it
        anchor.workings(journey, inquiry)
steps.onward()
