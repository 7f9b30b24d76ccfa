import streamlit as st

from contest_core.oversight import audits
from contest_core.ui import blocks, files, session
from contest_core.ui.applicant import steps
from contest_core.ui.officer import audit

desk = session.desk()
st.title("Audit", anchor=False)
if not steps.trained(desk.workspace.deployment(), "rivals"):
    st.stop()
portfolio = session.kept("portfolio", audits.state(desk), lambda: audits.portfolio(desk))
whom = "test borrowers, since no decisions are stored" if portfolio.test_rows else "stored decisions"
blocks.say(f"Find the refusals that would not survive a challenge, among {len(portfolio):,} {whom}.", kind="lead")
if missing := portfolio.missing(desk.audits):
    if st.button("Run the audit" if len(missing) == len(portfolio.chunks) else "Resume the audit", type="primary"):
        with blocks.progress("Auditing") as report:
            audits.run(desk, portfolio, report)
        st.rerun()
    blocks.aside("If you leave this page, the audit pauses. Nothing that is done is lost.")
elif summary := session.kept("audit", portfolio.key, lambda: audits.result(desk, portfolio)):
    audit.headline(summary.everyone)
    files.download("Every person's result (CSV)", "audit.csv", lambda desk: audits.export(desk, portfolio))
    audit.disagreement(summary)
    audit.faults(summary)
    audit.refusals(desk, portfolio, summary)
