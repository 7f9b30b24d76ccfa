"""Below the dashboard's panels: all findings, the person's rights, the data's limits, and deleting the draft."""

import streamlit as st

from contest_core.cases.history import Standing
from contest_core.cases.wording import claim_in_words
from contest_core.drawing.text_report import report
from contest_core.inquiry.account import Account
from contest_core.journey.journey import Journey
from contest_core.judging.verdict import guidance
from contest_core.models import Outcome
from contest_core.store.drafts import KEPT_DAYS
from contest_core.ui import blocks, case_facts, files, findings, session
from contest_core.ui.inputs import confirmed
from contest_core.wording import Text


def panels(journey: Journey, account: Account) -> None:
    if (box := st.expander(Text("dashboard.all-findings"), key="findings", on_change="rerun")).open:
        with box, blocks.on_its_own("findings"):
            _findings(account)
    with st.expander(Text("claims.rights")):
        blocks.bullets(
            blocks.tag("span", blocks.tag("strong", Text("claims.right", right=right)), " ", basis)
            for right, basis in guidance.rights(session.workspace().settings.deadlines.country)
        )
    with st.expander(Text("journey.data-limits")):
        _about_the_data(journey, account)
    forgetting(journey)


def _findings(account: Account) -> None:
    if not account.inquiry.deployment.is_trained("rivals"):
        blocks.say(Text("dashboard.verdict-waits"))
        return
    with st.spinner(Text("claims.weighing")):
        verdict = account.full_verdict
    blocks.banner(*account.answer)
    if verdict.missing:
        blocks.banner("error", Text("claims.not-checked", names=verdict.missing), Text("claims.ground-missed"))
    for finding in verdict.findings:
        findings.finding_card(finding, verdict)
    rejected = [Text("claims.was-rejected", claim=claim_in_words(claim)) for claim in account.rejected]
    if notes := [*filter(None, [verdict.close_call]), *verdict.notes, *rejected]:
        st.subheader(Text("claims.also-weighed"), anchor=False)
        blocks.bullets(notes)
    inquiry = account.inquiry
    has_the_loan = account.outcome is Outcome.APPROVED or account.standing is Standing.OVERTURNED
    if not has_the_loan and (suspects := inquiry.check_first[:3]):
        st.subheader(Text("advice.check-first"), anchor=False)
        blocks.say(Text("advice.check-meaning"))
        lines = [(inquiry.schema[suspect.field].label, suspect.document) for suspect in suspects]
        blocks.table([Text("journey.entry"), Text("advice.would-prove")], lines, even=True)
    st.subheader(Text("claims.next-steps"), anchor=False)
    blocks.bullets(account.next_steps, numbered=True)
    files.download(Text("claims.save-findings"), "findings.txt", lambda _: report(account).encode())


def _about_the_data(journey: Journey, account: Account) -> None:
    case_facts.particulars(journey.given.particulars if journey.given else ())
    fields = account.inquiry.schema.fields
    about = account.inquiry.deployment.dataset.about
    notes = [Text("journey.field-note", label=field.label, note=field.note) for field in fields if field.note]
    used = [field.label for field in fields if field.protected and field.name in account.inquiry.deployment.used]
    if used:
        notes.append(Text("dashboard.protected", labels=used))
    blocks.bullets(filter(None, [about.credit, about.caveat, *notes]))


def forgetting(journey: Journey) -> None:
    state = st.session_state
    blocks.aside(Text("journey.kept", days=KEPT_DAYS))
    key = f"forget-{state.setdefault('forgotten', 0)}"
    if confirmed(Text("journey.forget"), Text("journey.forget-warning"), Text("journey.forget-confirm"), key):
        journey.forget()
        state.update(forgotten=state["forgotten"] + 1, just_forgotten=True)
        st.rerun()
    if state.pop("just_forgotten", False):
        blocks.banner("info", Text("journey.forgotten"))
