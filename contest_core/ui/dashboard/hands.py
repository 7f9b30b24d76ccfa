"""What the reader of a dashboard can do to it."""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from contest_core.drawing.sheet import Sheet
from contest_core.inquiry.board import Board
from contest_core.journey.editing import Editing
from contest_core.journey.journey import Journey
from contest_core.judging.rules import Rule
from contest_core.schema import Schema, Value, read_values
from contest_core.ui import blocks
from contest_core.ui.inputs import attempt, show_refusal
from contest_core.wording import Text


class _Page(Sheet):
    def put(self, markup: blocks.Markup) -> None:
        st.html(markup)

    def beside(self) -> Any:
        return blocks.beside()

    def tell_result(self, board: Board, key: str, rule: Rule | None) -> None:
        with st.container():  # keeps its place, so that the buttons below keep theirs
            show_refusal(key)
            super().tell_result(board, key, rule)


@dataclass
class StaffHands(_Page):
    """An officer tries values out, and nothing is stored. The claims and rules stay the applicant's."""

    for_staff = True
    schema: Schema
    what_ifs: dict[str, Value] = field(default_factory=dict)

    def edit(self, name: str, text: str | None) -> None:
        if text:
            self.what_ifs = self.what_ifs | read_values(self.schema, {name: text})
        else:
            self.what_ifs = {other: value for other, value in self.what_ifs.items() if other != name}


@dataclass
class ApplicantHands(_Page):
    journey: Journey
    #: Whether a new edit is a correction. Otherwise it is a what-if until the person says so.
    correcting: bool = False

    def edit(self, name: str, text: str | None, correction: bool | None = None) -> None:
        journey = self.journey
        editing = Editing(self.journey)
        journey.catch_up()
        recorded = journey.to_file.applicant.values if journey.to_file else {}
        if not text or read_values(journey.schema, {name: text})[name] == recorded.get(name, ...):
            journey.undoably(editing.revert, name)
            return
        if correction is None:
            correction = self.correcting or name in journey.personal.disputed
        journey.undoably(editing.correct if correction else editing.try_out, name, text)

    def offer(self, board: Board, key: str, label: str, subject: str, rule: Rule | None) -> None:
        """A button that states the rule, or takes it back."""
        if rule is None:
            return
        journey = self.journey
        if rule in journey.personal.objections:
            back = (key, journey.undoably, Editing(journey).take_back, rule)
            st.button(blocks.about(Text("dashboard.take-back"), subject), f"point-{key}", on_click=attempt, args=back)
        elif not any(listed.own and listed.rule == rule for listed in journey.rules):
            state = (key, journey.undoably, Editing(journey).object_to, rule)
            st.button(blocks.about(label, subject), f"point-{key}", on_click=attempt, args=state, icon=":material/add:")


Hands = ApplicantHands | StaffHands
