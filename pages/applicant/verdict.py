import streamlit as st

from contest_core.cases.wording import claim_in_words
from contest_core.drawing.ladder import ladder
from contest_core.drawing.text_report import report
from contest_core.judging.verdict import guidance
from contest_core.models import Decider, Outcome
from contest_core.ui import blocks, files, findings, menu, session
from contest_core.ui.applicant import steps
from contest_core.wording import Text

account = steps.begin("verdict")
inquiry = account.inquiry
if steps.trained(inquiry.deployment, "rivals", "retrained" if inquiry.claims.evidence else "rivals"):
    with st.spinner(Text("claims.weighing")):
        verdict = account.full_verdict
    blocks.banner(*account.answer)
    not_approved = account.outcome is not Outcome.APPROVED
    if verdict.close_call and not_approved:
        blocks.banner("maybe", Text("claims.models-disagree"), verdict.close_call)
    if verdict.missing:
        blocks.banner("error", Text("claims.not-checked", names=verdict.missing), Text("claims.ground-missed"))
    if not_approved and account.decider is not Decider.LENDER:
        st.html(ladder(account))

    if verdict.findings:
        st.header(Text("claims.findings"), anchor=False)
    for finding in verdict.findings:
        findings.finding_card(finding, verdict)
    rejected = [Text("claims.was-rejected", claim=claim_in_words(claim)) for claim in account.rejected]
    if verdict.notes or rejected:
        st.header(Text("claims.also-weighed"), anchor=False)
        blocks.bullets([*verdict.notes, *rejected])

    st.header(Text("claims.next-steps"), anchor=False)
    blocks.bullets(account.next_steps, numbered=True)
    with st.container(horizontal=True):
        steps.way_to_dispute()
        files.download(Text("claims.save-findings"), "findings.txt", lambda _: report(account).encode())

    st.header(Text("claims.rights"), anchor=False)
    blocks.bullets(
        blocks.tag("span", blocks.tag("strong", Text("claims.right", right=right)), " ", basis)
        for right, basis in guidance.rights(session.workspace().settings.deadlines.country)
    )
    blocks.aside(Text("verdict.no-legal-advice"))
menu.go_to("dashboard", Text("journey.to-dashboard"), primary=False)
