import streamlit as st

from contest_core.api import Assessment
from contest_core.ui import blocks, files, findings, menu
from contest_core.ui.applicant import steps
from contest_core.verdict import guidance, phrases

inquiry = steps.begin("verdict")
if steps.trained(inquiry.deployment, "rivals", "retrained" if inquiry.claims.evidence else "rivals"):
    with st.spinner("Weighing everything"):
        verdict = inquiry.verdict
    blocks.banner(*guidance.answer(verdict))
    if verdict.close_call and verdict.refused:
        blocks.banner("maybe", "Other models disagree about you.", verdict.close_call)
    if verdict.missing:
        blocks.banner(
            "error",
            f"Not checked: {phrases.listed(name.lower() for name in verdict.missing)}.",
            "A ground may have been missed.",
        )
    if verdict.refused and not verdict.mismatch:
        findings.ladder(verdict)

    if verdict.findings:
        st.header("What was found", anchor=False)
    for finding in verdict.findings:
        findings.finding_card(finding, verdict)
    if verdict.notes:
        st.header("Also weighed", anchor=False)
        blocks.bullets(verdict.notes)

    st.header("What to do next", anchor=False)
    blocks.bullets(guidance.next_steps(verdict), numbered=True)
    with st.container(horizontal=True):
        menu.go_to("dispute", "File a dispute", primary=verdict.refused)
        files.download("Save these findings", "findings.txt", lambda _: str(Assessment(inquiry)).encode())

    st.header("Your rights", anchor=False)
    blocks.bullets(
        blocks.tag("span", blocks.tag("strong", f"{right}. "), basis) for right, basis in guidance.RIGHTS.items()
    )
    blocks.aside(guidance.NO_LEGAL_ADVICE)
steps.onward("verdict")
