"""The panels in their places. The quick ones are drawn first, and dashboard.css hides what is out of date."""

from collections.abc import Callable

import streamlit as st

from contest_core.drawing import methods, outcome
from contest_core.inquiry.board import Board
from contest_core.judging.evidence.other_models import PanelName
from contest_core.paths import ASSETS
from contest_core.ui import blocks, menu
from contest_core.ui.applicant import steps
from contest_core.ui.dashboard import record
from contest_core.ui.dashboard.hands import ApplicantHands, Hands
from contest_core.wording import Text

#: In the order of reading, each with the page that holds its detail.
_PANELS = {
    "why": "decision",
    "grounds": "verdict",
    "vote": "opinions",
    "record": "corrections",
    "changes": "explanations",
    "direction": "explanations",
    "anchor": "explanations",
}


def style() -> None:
    st.html(ASSETS / "dashboard.css")


def draw(board: Board, hands: Hands) -> None:
    def fill(name: str, panel: Callable[[Board, Hands], None]) -> None:
        with places[name], blocks.on_its_own(name):
            panel(board, hands)

    style()
    with st.container(key="board", gap=None):
        head = st.container(key="panel-answer", horizontal=True, vertical_alignment="center")
        places = {name: _frame(board, hands, name) for name in list(_PANELS)[:3]}
        fill("why", outcome.score)
        with places["vote"]:
            needed: PanelName = "retrained" if board.inquiry.claims.evidence else "rivals"
            if ready := steps.trained(board.inquiry.deployment, "rivals", needed):
                fill("vote", outcome.vote)
        places |= {name: _frame(board, hands, name) for name in list(_PANELS)[3:]}
    with head:
        places["answer"] = st.container(key="result-answer")
        if isinstance(hands, ApplicantHands) and board.account.history.current:
            menu.go_to("my-case", Text("mycase.see-case"), primary=not board.account.may_dispute)
        if isinstance(hands, ApplicantHands) and board.account.may_dispute:
            menu.go_to("dispute", Text("dashboard.dispute"))
    fill("record", record.rows)
    fill("why", outcome.reasons)
    if ready:
        fill("answer", outcome.headline)
        fill("grounds", outcome.ladder)
    else:
        fill("answer", lambda *_: blocks.say(Text("dashboard.verdict-waits"), kind="lead"))
    fill("changes", methods.counterfactuals)
    fill("direction", methods.weights)
    fill("anchor", methods.anchor)


def _frame(board: Board, hands: Hands, name: str) -> st.delta_generator.DeltaGenerator:
    title, heading = outcome.heading(board, name)
    with st.container(key=f"panel-{name}", gap=None):
        with blocks.beside():
            st.html(heading)
            if name == "record":
                record.undo(hands)
            if isinstance(hands, ApplicantHands):
                tabs = {"direction": Text("explanations.direction-tab"), "anchor": Text("explanations.anchor-tab")}
                label = blocks.about("", Text("dashboard.detail", title=title))
                query = {"view": tabs[name]} if name in tabs else {}
                st.page_link(menu.page(_PANELS[name]), label=label, icon=":material/open_in_full:", query_params=query)
        return st.container(key="entries" if name == "record" else f"result-{name}", gap=None)
