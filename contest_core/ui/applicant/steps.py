"""The applicant's eight steps: their order, headings, and the way from each to the next."""

import streamlit as st

from contest_core.evidence.other_models import PanelName
from contest_core.inquiry.inquiry import Inquiry
from contest_core.ui import blocks, case_facts, session
from contest_core.ui.applicant import unsent
from contest_core.ui.menu import PAGES, go_to, open_page
from contest_core.verdict import phrases
from contest_core.wording import Text
from contest_core.workspace.deployment import Deployment

STEPS = ("start", "decision", "intuitions", "explanations", "corrections", "opinions", "evidence", "verdict")
_FEW_QUERIES = 10


def heading(name: str) -> None:
    """The step's title, under a line that says where we are and whom it is about."""
    journey = session.journey()
    inquiry, left = journey.inquiry, journey.queries_left
    step = Text("journey.step", number=STEPS.index(name) + 1, steps=len(STEPS))
    tries = Text("journey.tries-left", left=left) if left is not None and left <= _FEW_QUERIES else ""
    blocks.say(
        *case_facts.dotted(step, _about_whom(inquiry, bool(journey.given)) if inquiry else "", tries), kind="where"
    )
    st.title(PAGES[name].title, anchor=False)
    if inquiry and name != "verdict":  # which leads with it anyway
        mismatch(inquiry)
    unsent.prompt(on_a_step=True)
    if inquiry is not journey.claimed:
        blocks.banner("maybe", Text("journey.no-tries-left"), Text("journey.kept-but-left-out"))


def _about_whom(inquiry: Inquiry, is_bound: bool) -> Text:
    applicant, model = inquiry.applicant, inquiry.deployment.name
    if is_bound:
        return Text(
            "journey.application-approved" if inquiry.approved else "journey.application-refused", id=applicant.id
        )
    who = "entry" if applicant.row is None else "row"
    return Text(f"journey.decided.{inquiry.decision.outcome}.{who}", row=applicant.row, model=model)


def mismatch(inquiry: Inquiry) -> None:
    if inquiry.mismatch:
        ask = Text("journey.approval-stands" if inquiry.approved else "journey.ask-for-review")
        scope = Text("journey.describes-the-model")
        blocks.banner("maybe", phrases.mismatch(not inquiry.approved), Text("common.sentences", parts=[ask, scope]))


def begin(name: str) -> Inquiry:
    """Open a step that needs an applicant."""
    heading(name)
    return need_applicant(session.journey().inquiry)


def need_applicant(inquiry: Inquiry | None) -> Inquiry:
    if inquiry is None:
        blocks.banner("info", Text("journey.applicant-needed"), Text("journey.about-one-person"))
        go_to("decision", Text("journey.choose-an-applicant"))
        st.stop()
    return inquiry


def onward(name: str) -> None:
    before, _, after = (*STEPS, "dispute")[STEPS.index(name) - 1 :][:3]
    st.divider()
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        go_to(before, Text("journey.back"), primary=False)
        go_to(after, Text("journey.next", title=PAGES[after].title))
    if after not in ("verdict", "dispute") and st.button(
        Text("journey.skip-to-verdict"), type="tertiary", icon=":material/balance:"
    ):
        open_page("verdict")


def trained(deployment: Deployment, *panels: PanelName) -> bool:
    """Whether these panels are ready. If not, show their progress, and rerun the page when they are."""
    if set(panels).isdisjoint(deployment.panels.missing()):
        return True
    deployment.panels.train_in_background()
    _progress(deployment, panels)
    return False


@st.fragment(run_every=1)
def _progress(deployment: Deployment, panels: tuple[PanelName, ...]) -> None:
    if set(panels).isdisjoint(missing := deployment.panels.missing()):
        st.rerun()
    if deployment.panels.failed:
        blocks.banner("error", Text("journey.training-failed"), Text("journey.see-log"))
        return
    panel = missing[0]
    done, total = deployment.panels.progress.get(panel, (0, 0))
    label = Text(f"journey.training-count.{panel}" if total else f"journey.training.{panel}", done=done, total=total)
    st.progress(done / (total or 1), label)
