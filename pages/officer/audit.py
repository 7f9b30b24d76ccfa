import streamlit as st

from contest_core.oversight import audits
from contest_core.ui import blocks, files, session
from contest_core.ui.applicant import steps
from contest_core.ui.officer import audit, validating
from contest_core.wording import Text

desk = session.desk()
st.title(Text("audit.title"), anchor=False)
if not steps.trained(desk.workspace.deployment(), "rivals"):
    st.stop()
place, tab = blocks.tabs("view", Text("audit.tab.refusals"), Text("audit.tab.outcomes"))
with tab:
    if place == 1:
        validating.panel(desk)
        st.stop()
    portfolio = session.kept("portfolio", audits.state(desk), lambda: audits.portfolio(desk))
    missing = portfolio.missing(desk.audits)
    product = ""
    if not missing:
        product = audit.product(portfolio)
    audit.lead(portfolio, product)
    if missing:
        has_begun = len(missing) < len(portfolio.chunks)
        if st.button(Text("audit.resume" if has_begun else "audit.run"), type="primary"):
            with blocks.progress(Text("audit.auditing")) as report:
                audits.run(desk, portfolio, report)
            st.rerun()
        blocks.aside(Text("audit.pauses"))
        st.stop()
    basis = portfolio.key, product, audits.standings(desk, portfolio)
    if summary := session.kept("audit", basis, lambda: audits.result(desk, portfolio, product)):
        audit.headline(summary.everyone, portfolio.cautions(product))
        files.download(Text("audit.download"), "audit.csv", lambda desk: audits.export(desk, portfolio, product))
        audit.disagreement(summary)
        audit.faults(summary)
        audit.refusals(desk, portfolio, summary)
