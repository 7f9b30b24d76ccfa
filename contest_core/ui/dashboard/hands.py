"""What the reader of a dashboard can do to it."""

from dataclasses import dataclass, field

import streamlit as st

from contest_core.inquiry import pointing
from contest_core.inquiry.board import Board
from contest_core.inquiry.journey import Journey
from contest_core.rules import Continuity, Rule
from contest_core.schema import Schema, Value, read_values
from contest_core.ui import blocks
from contest_core.ui.inputs import attempt, show_refusal
from contest_core.wording import Text


@dataclass
class Staff:
    """An officer tries values out, and nothing is stored. The claims and rules stay the applicant's."""

    schema: Schema
    what_ifs: dict[str, Value] = field(default_factory=dict)

    def edit(self, name: str, text: str | None) -> None:
        if text:
            self.what_ifs = self.what_ifs | read_values(self.schema, {name: text})
        else:
            self.what_ifs = {other: value for other, value in self.what_ifs.items() if other != name}

    def offer(self, board: Board, key: str, label: str, subject: str, rule: Rule | None) -> None:
        pass


@dataclass
class Applicant:
    journey: Journey
    #: Whether a new edit is a correction. Otherwise it is a what-if until the person says so.
    correcting: bool = False

    def edit(self, name: str, text: str | None, correction: bool | None = None) -> None:
        journey, editing = self.journey, self.journey.editing
        recorded = journey.claimed.applicant.values if journey.claimed else {}
        if not text or read_values(journey.schema, {name: text})[name] == recorded.get(name, ...):
            journey.undoably(editing.revert, name)
            return
        if correction is None:
            correction = self.correcting or name in journey.personal.disputed
        journey.undoably(editing.correct if correction else editing.try_out, name, text)

    def offer(self, board: Board, key: str, label: str, subject: str, rule: Rule | None) -> None:
        """A button that states the rule. It then says how the test came out, and takes the rule back."""
        if rule is None:
            return
        stated, icon = rule in board.inquiry.claims.rules, ":material/add:"
        if stated:
            label, icon = (
                Text("dashboard.conflict" if board.breaks(rule) else "dashboard.no-conflict"),
                ":material/undo:",
            )
            subject = Text("dashboard.take-back", subject=subject)
        arguments = (key, self._take_back if stated else self._state, rule)
        st.button(blocks.about(label, subject), f"point-{key}", on_click=attempt, args=arguments, icon=icon)
        show_refusal(key)

    def _state(self, rule: Rule) -> None:
        self.journey.undoably(self.journey.editing.set_rules, pointing.adding(self.journey.draft.rules, rule))
        st.session_state["pointed"] = rule

    def _take_back(self, rule: Rule) -> None:
        self.journey.undoably(self.journey.editing.set_rules, [r for r in self.journey.draft.rules if r != rule])


def tell_result(board: Board) -> None:
    """The rule that was just stated, in full, and what its test showed."""
    if (rule := st.session_state.pop("pointed", None)) in board.inquiry.claims.rules:
        words = Text("dashboard.rule-too-small") if isinstance(rule, Continuity) else rule.words(board.shown.schema)
        result = Text("dashboard.rule-broken" if board.breaks(rule) else "dashboard.rule-holds")
        scope = Text("dashboard.rule-on-edits") if board.edits else ""
        st.toast(blocks.plain(Text("dashboard.rule-result", rule=words, result=[result, scope])), duration="long")


Hands = Applicant | Staff
