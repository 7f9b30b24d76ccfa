import streamlit as st

from contest_core.api import Assessment
from contest_core.drawing.ladder import ladder
from contest_core.ui import blocks, files, findings, menu, session
from contest_core.ui.applicant import steps
from contest_core.verdict import guidance
from contest_core.wording import Text

inquiry = steps.begin("verdict")
if steps.trained(inquiry.deployment, "rivals", "retrained" if inquiry.claims.evidence else "rivals"):
    with st.spinner(Text("claims.weighing")):
        verdict = inquiry.verdict
    blocks.banner(*guidance.answer(verdict))
    if verdict.close_call and verdict.refused:
        blocks.banner("maybe", Text("claims.models-disagree"), verdict.close_call)
    if verdict.missing:
        blocks.banner("error", Text("claims.not-checked", names=verdict.missing), Text("claims.ground-missed"))
    if verdict.refused and not verdict.mismatch:
        st.html(ladder(verdict))

    if verdict.findings:
        st.header(Text("claims.findings"), anchor=False)
    for finding in verdict.findings:
        findings.finding_card(finding, verdict)
    if verdict.notes:
        st.header(Text("claims.also-weighed"), anchor=False)
        blocks.bullets(verdict.notes)

    st.header(Text("claims.next-steps"), anchor=False)
    blocks.bullets(guidance.next_steps(verdict), numbered=True)
    with st.container(horizontal=True):
        menu.go_to("dispute", Text("mycase.file-a-dispute"), primary=verdict.refused)
        files.download(Text("claims.save-findings"), "findings.txt", lambda _: str(Assessment(inquiry)).encode())

    st.header(Text("claims.rights"), anchor=False)
    blocks.bullets(
        blocks.tag("span", blocks.tag("strong", Text("claims.right", right=right)), " ", basis)
        for right, basis in guidance.rights(session.workspace().settings.deadlines.country)
    )
    blocks.aside(Text("verdict.no-legal-advice"))
menu.go_to("dashboard", Text("journey.to-dashboard"), primary=False)
