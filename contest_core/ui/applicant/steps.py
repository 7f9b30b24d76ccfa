"""The applicant's eight steps: their order, headings, and the way from each to the next."""

import streamlit as st

from contest_core.inquiry.inquiry import Inquiry
from contest_core.ui import blocks, session
from contest_core.ui.applicant import unsent
from contest_core.ui.menu import PAGES, go_to, open_page
from contest_core.verdict import phrases
from contest_core.workspace.deployment import Deployment, PanelName

STEPS = ("start", "decision", "intuitions", "explanations", "corrections", "opinions", "evidence", "verdict")
_FEW_QUERIES = 10


def heading(name: str) -> None:
    """The step's title, under a line that says where we are and whom it is about."""
    journey = session.journey()
    where, inquiry = f"Step {STEPS.index(name) + 1} of {len(STEPS)}", journey.inquiry
    if inquiry and journey.is_bound:
        where += f" · Application {inquiry.applicant.id}, {phrases.outcome(inquiry.approved)}"
    elif inquiry:
        who = "Your entry" if inquiry.applicant.row is None else f"Row {inquiry.applicant.row}"
        where += f" · {who}, {phrases.outcome(inquiry.decision.approved)} by model “{inquiry.deployment.name}”"
    if journey.queries_left is not None and journey.queries_left <= _FEW_QUERIES:
        where += f" · Changes left to try: {journey.queries_left}"
    blocks.say(where, kind="where")
    st.title(PAGES[name].title, anchor=False)
    if inquiry and name != "verdict":  # which leads with it anyway
        mismatch(inquiry)
    unsent.prompt(on_a_step=True)
    if inquiry is not journey.claimed:
        blocks.banner(
            "maybe",
            "You have tried as many changes as the lender allows.",
            "What you enter is still kept, and is scored when you file a dispute. These pages now leave it out.",
        )


def mismatch(inquiry: Inquiry) -> None:
    if inquiry.mismatch:
        ask = "The approval stands." if inquiry.approved else "Ask for a review, and for the real reasons."
        scope = "Scores, reasons and charts here describe the model, and not the lender's decision."
        blocks.banner("maybe", phrases.mismatch(not inquiry.approved), f"{ask} {scope}")


def begin(name: str) -> Inquiry:
    """Open a step that needs an applicant."""
    heading(name)
    return need_applicant(session.journey().inquiry)


def need_applicant(inquiry: Inquiry | None) -> Inquiry:
    if inquiry is None:
        blocks.banner("info", "Choose an applicant first.", "This step is about one person's decision.")
        go_to("decision", "Choose an applicant")
        st.stop()
    return inquiry


def onward(name: str) -> None:
    before, _, after = (*STEPS, "dispute")[STEPS.index(name) - 1 :][:3]
    st.divider()
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        go_to(before, "Back", primary=False)
        go_to(after, f"Next: {PAGES[after].title}")
    if after not in ("verdict", "dispute") and st.button(
        "Skip to the verdict", type="tertiary", icon=":material/balance:"
    ):
        open_page("verdict")


def trained(deployment: Deployment, *panels: PanelName) -> bool:
    """Whether these panels are ready. If not, show their progress, and rerun the page when they are."""
    if all(map(deployment.is_trained, panels)):
        return True
    deployment.train_in_background()
    _progress(deployment, panels)
    return False


@st.fragment(run_every=1)
def _progress(deployment: Deployment, panels: tuple[PanelName, ...]) -> None:
    if all(map(deployment.is_trained, panels)):
        st.rerun()
    if deployment.training_failed:
        blocks.banner("error", "The rival models could not be trained.", "The server's log says where it failed.")
        return
    panel: PanelName = "retrained" if deployment.is_trained("rivals") else "rivals"
    done, total = deployment.progress.get(panel, (0, 0))
    what = "rival models" if panel == "rivals" else "models for new evidence"
    count = f": {done} of {total}" if total else ""
    st.progress(done / (total or 1), f"Training {what}{count}. This happens once, and you can go on meanwhile.")
