"""What the applicant's pages share: the heading, the way back to the dashboard, and the wait for rivals."""

import streamlit as st

from contest_core.evidence.other_models import PanelName
from contest_core.inquiry.inquiry import Inquiry
from contest_core.ui import blocks, case_facts, session
from contest_core.ui.applicant import unsent
from contest_core.ui.menu import PAGES, go_to, open_page
from contest_core.verdict import phrases
from contest_core.wording import Text
from contest_core.workspace.deployment import Deployment

_FEW_QUERIES = 10


def heading(name: str) -> None:
    """The page's title, with whom it is about."""
    journey = session.journey()
    inquiry, left = journey.inquiry, journey.queries_left
    tries = Text("journey.tries-left", left=left) if left is not None and left <= _FEW_QUERIES else ""
    demo = blocks.chip(Text("journey.demo-case")) if journey.personal.example else ""
    where = case_facts.dotted(_about_whom(inquiry, bool(journey.given)) if inquiry else "", tries, demo)
    where += [" · ", Text("dashboard.how-to-object")] if name == "dashboard" else []
    if name == "dashboard":
        with st.container(key="where", horizontal=True, vertical_alignment="center"):
            st.html(
                blocks.tag("h1", PAGES[name].title, kind="small") + blocks.tag("span", *where, kind="aside"),
                width="content",
            )
            if not journey.given and st.button(
                Text("dashboard.other-applicant"), type="tertiary", icon=":material/person_search:"
            ):
                st.session_state["choose anew"] = True
                open_page("decision")
    else:
        blocks.say(*where, kind="where")
        st.title(PAGES[name].title, anchor=False)
    if inquiry and name not in ("verdict", "dashboard"):  # which lead with it anyway
        mismatch(inquiry)
    unsent.prompt(on_a_step=name != "dashboard")
    if inquiry and (decision := inquiry.decision).scale and name in ("explanations", "opinions", "evidence"):
        points = {"points": phrases.score_of(decision), "cutoff": phrases.needed(decision)}
        blocks.aside(
            Text("journey.as-chances", score=decision.probability_good, threshold=decision.threshold, **points)
        )
    own = journey.personal
    if name in ("decision", "explanations") and (own.what_ifs or own.claims.corrections):
        blocks.say(Text("journey.without-edits"), kind="effect")
    elif name in ("corrections", "opinions", "evidence", "verdict") and own.what_ifs:
        blocks.say(Text("journey.without-what-ifs"), kind="effect")
    board = journey.board if name == "dashboard" else None
    if inquiry is not journey.claimed or (board and board.what_ifs != journey.personal.what_ifs):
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
    """Open a page that needs an applicant."""
    heading(name)
    return need_applicant(session.journey().inquiry)


def need_applicant(inquiry: Inquiry | None) -> Inquiry:
    if inquiry is None:
        blocks.banner("info", Text("journey.applicant-needed"), Text("journey.about-one-person"))
        go_to("dashboard", Text("journey.choose-an-applicant"))
        st.stop()
    return inquiry


def onward() -> None:
    st.divider()
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        go_to("dashboard", Text("journey.to-dashboard"), primary=False)
        go_to("dispute", Text("mycase.file-a-dispute"))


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
