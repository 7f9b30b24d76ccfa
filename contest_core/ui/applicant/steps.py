"""What the applicant's pages share: the heading, the way back to the dashboard, and the wait for rivals."""

from typing import TypeVar

import streamlit as st

from contest_core.inquiry.account import Account
from contest_core.journey.journey import Journey
from contest_core.judging.deployed import Deployed
from contest_core.judging.evidence.other_models import PanelName
from contest_core.judging.verdict import phrases
from contest_core.models import Decider, Outcome
from contest_core.ui import blocks, case_facts, session
from contest_core.ui.applicant import unsent
from contest_core.ui.menu import PAGES, go_to, open_page
from contest_core.wording import Text
from contest_core.workspace.deployment import Deployment

T = TypeVar("T")
_FEW_QUERIES = 10


def heading(name: str) -> None:
    """The page's title, with whom it is about."""
    journey = session.journey()
    account = session.account()
    left = journey.queries_left
    tries = Text("journey.tries-left", left=left) if left is not None and left <= _FEW_QUERIES else ""
    demo = blocks.chip(Text("journey.demo-case")) if journey.personal.example else ""
    where = case_facts.dotted(*_about_whom(journey, account), tries, demo)
    if name == "dashboard":
        _dashboard_title(where, may_choose=not journey.given)
    else:
        blocks.say(*where, kind="where")
        st.title(PAGES[name].title, anchor=False)
    if account and name != "dashboard":  # which leads with it anyway
        mismatch(account)
    unsent.prompt(on_a_step=name != "dashboard")
    if account and name in ("explanations", "opinions", "evidence"):
        _points_as_chances(account)
    own = journey.personal
    if name == "explanations" and (own.what_ifs or own.claims.corrections):
        blocks.say(Text("journey.without-edits"), kind="effect")
    elif name in ("opinions", "evidence") and own.what_ifs:
        blocks.say(Text("journey.without-what-ifs"), kind="effect")
    board = journey.board(account.history) if account and name == "dashboard" else None
    if journey.inquiry is not journey.to_file or (board and board.what_ifs != own.what_ifs):
        blocks.banner("maybe", Text("journey.no-tries-left"), Text("journey.kept-but-left-out"))


def _points_as_chances(account: Account) -> None:
    decision = account.decision
    if not (decision.scale and account.disclosure.figures):
        return
    points = {"points": phrases.score_of(decision), "cutoff": phrases.needed(decision)}
    blocks.aside(Text("journey.as-chances", score=decision.probability_good, threshold=decision.threshold, **points))


def _dashboard_title(where: list[str], *, may_choose: bool) -> None:
    with st.container(key="where", horizontal=True, vertical_alignment="center"):
        title = blocks.tag("h1", PAGES["dashboard"].title, kind="small")
        st.html(title + blocks.tag("span", *where, kind="aside"), width="content")
        if may_choose and st.button(
            Text("dashboard.other-applicant"), type="tertiary", icon=":material/person_search:"
        ):
            open_page("choose")


def _about_whom(journey: Journey, account: Account | None) -> list[str]:
    if account is None:
        return []
    applicant = account.inquiry.applicant
    if journey.given:
        lender = journey.workspace.settings.lender.name
        return [journey.given.name, lender, Text("journey.application", id=applicant.id)]
    if applicant.row is None:
        return [Text("journey.entered-record")]
    return [Text("journey.past-borrower", row=applicant.row)]


def mismatch(account: Account) -> None:
    if account.decider is Decider.LENDER:
        refused = account.outcome is Outcome.REFUSED
        ask = ""
        if account.history.may_dispute:
            ask = Text("journey.ask-for-review" if refused else "journey.approval-stands")
        blocks.banner("maybe", phrases.mismatch(refused), phrases.sentences(ask, Text("journey.describes-the-model")))


def begin(name: str) -> Account:
    """Open a page that needs an applicant."""
    heading(name)
    return need_applicant(session.account())


def need_applicant(found: T | None) -> T:
    if found is None:
        blocks.banner("info", Text("journey.applicant-needed"), Text("journey.about-one-person"))
        go_to("dashboard", Text("journey.choose-an-applicant"))
        st.stop()
    return found


def onward() -> None:
    st.divider()
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        go_to("dashboard", Text("journey.to-dashboard"), primary=False)
        way_to_dispute()


def way_to_dispute() -> None:
    account = session.account()
    if account and account.may_dispute:
        go_to("dispute", Text("dashboard.dispute"))
    elif account and account.history.current:
        go_to("my-case", Text("mycase.see-case"))


def trained(deployed: Deployed, *panels: PanelName) -> bool:
    """Whether these panels are ready. If not, show their progress, and rerun the page when they are."""
    if all(map(deployed.is_trained, panels)):
        return True
    if not isinstance(deployed, Deployment):
        raise TypeError(f"{deployed.name} has no folder to train in.")
    deployed.panels.train_in_background()
    _progress(deployed, panels)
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
