"""The panels in their places. The quick ones are drawn first, and dashboard.css hides what is out of date."""

from collections.abc import Callable

import streamlit as st

from contest_core.cases.history import Standing
from contest_core.drawing import grounds, methods, outcome
from contest_core.inquiry.board import Board
from contest_core.judging.evidence.other_models import PanelName
from contest_core.paths import ASSETS
from contest_core.streamlit_internals import Container
from contest_core.ui import blocks, menu
from contest_core.ui.applicant import steps
from contest_core.ui.dashboard import record
from contest_core.ui.dashboard.hands import ApplicantHands, Hands
from contest_core.wording import Text

_METHODS = {"changes": methods.counterfactuals, "direction": methods.weights, "anchor": methods.anchor}


def style() -> None:
    st.html(ASSETS / "dashboard.css")


def draw(board: Board, hands: Hands) -> None:
    def fill(name: str, panel: Callable[[Board, Hands], None]) -> None:
        with places[name], blocks.on_its_own(name):
            panel(board, hands)

    style()
    with st.container(key="board", gap=None):
        places = {"answer": _answer(board, hands), "why": _why(board)}
        fill("why", outcome.score)
        places |= _grounds(board, hands)
        places["record"] = _record(board, hands)
        for name in outcome.disclosed_methods(board.account):
            places[name] = _method(hands, name)
    needed: PanelName = "retrained" if board.inquiry.claims.evidence else "rivals"
    with places["multiplicity"]:
        ready = steps.trained(board.inquiry.deployment, "rivals", needed)
    if ready:
        fill("multiplicity", grounds.second_opinions)
    fill("record", record.panel)
    fill("why", outcome.reasons)
    fill("correction", grounds.wrong_data)
    if board.inquiry.deployment.is_trained(needed) or not board.inquiry.claims.evidence:
        fill("overruling", grounds.new_evidence)
    fill("answer", outcome.headline if ready else outcome.waiting)
    if ready:
        fill("policy", grounds.own_policy)
    for name in outcome.disclosed_methods(board.account):
        fill(name, _METHODS[name])


def _result(name: str) -> Container:
    return st.container(key=f"result-{name}", gap=None)


def _answer(board: Board, hands: Hands) -> Container:
    account = board.account
    with st.container(key="panel-answer", horizontal=True, vertical_alignment="center"):
        place = _result("answer")
        if isinstance(hands, ApplicantHands) and account.history.current:
            menu.go_to("my-case", Text("mycase.see-case"), primary=not account.may_dispute)
        if isinstance(hands, ApplicantHands) and account.may_dispute:
            menu.go_to("dispute", Text("dashboard.dispute"))
    return place


def _why(board: Board) -> Container:
    with st.container(key="panel-why", gap=None):
        st.html(outcome.why_heading(board.account))
        return _result("why")


def _grounds(board: Board, hands: Hands) -> dict[str, Container]:
    places = {}
    acts = isinstance(hands, ApplicantHands)
    is_settled = board.account.standing is Standing.OVERTURNED
    with st.container(key="panel-grounds", gap=None):
        st.html(outcome.heading("grounds"))
        with st.container(key="card-correction", gap=None):
            places["correction"] = _result("correction")
            if acts:
                st.html(blocks.tag("a", Text("dashboard.check-record"), href="#record", kind="action"))
        with st.container(key="card-overruling", gap=None):
            places["overruling"] = _result("overruling")
            if acts and not is_settled:
                _link("evidence", Text("dashboard.tell-them"))
        with st.container(key="card-multiplicity", gap=None):
            places["multiplicity"] = _result("multiplicity")
            if acts:
                _link("opinions", Text("dashboard.see-opinions"))
        places["policy"] = st.container(key="own-policy", gap=None)
    return places


def _record(board: Board, hands: Hands) -> Container:
    with st.container(key="panel-record", gap=None):
        with blocks.beside():
            st.html(outcome.heading("record"))
            record.undo(hands)
        place = st.container(key="entries", gap=None)
        if isinstance(hands, ApplicantHands):
            record.unused(board, hands)
            if board.account.may_dispute and hands.journey.personal.claims.corrections:
                menu.go_to("dispute", Text("dashboard.send-corrections"))
    return place


def _method(hands: Hands, name: outcome.Method) -> Container:
    with st.container(key=f"panel-{name}", gap=None):
        st.html(outcome.method_heading(name))
        place = _result(name)
        if isinstance(hands, ApplicantHands):
            tabs = {"direction": Text("explanations.direction-tab"), "anchor": Text("explanations.anchor-tab")}
            label = blocks.about(Text("dashboard.detail"), Text(f"dashboard.panel.{name}"))
            _link("explanations", label, **({"view": tabs[name]} if name in tabs else {}))
    return place


def _link(page: str, label: str, **query: str) -> None:
    st.page_link(menu.page(page), label=label, icon=":material/arrow_forward:", query_params=menu.about_row() | query)
