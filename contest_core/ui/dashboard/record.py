"""The record, editable in place."""

from functools import partial

import streamlit as st

from contest_core.inquiry.board import Board
from contest_core.judging.verdict import phrases
from contest_core.schema import Field, Value
from contest_core.ui import blocks
from contest_core.ui.dashboard.hands import ApplicantHands, Hands
from contest_core.ui.inputs import BLANK, as_text, attempt, bound, forget_refusals, value_input
from contest_core.wording import Text, worded


def rows(board: Board, hands: Hands) -> None:
    """A claim shows even where it is past the limit on queries, and so is not scored."""
    inquiry = hands.journey.to_file or board.inquiry if isinstance(hands, ApplicantHands) else board.inquiry
    corrections = inquiry.claims.corrections
    tried = board.what_ifs
    if isinstance(hands, ApplicantHands):
        tried = {} if hands.correcting else hands.journey.personal.what_ifs
    edits = {**corrections, **tried}
    rejected = [(claim.field, claim.value) for claim in board.account.rejected]
    with st.container(key="record", gap=None):
        for field in inquiry.schema.fields:
            if field.formula and field.name in inquiry.deployment.used:
                _worked_out(board, field)
            elif field.name in inquiry.deployment.fields or field.name in edits:
                recorded = inquiry.applicant.values.get(field.name)
                with st.container(key=f"row-{field.name}", gap=None):
                    _entry(hands, field, recorded, edits.get(field.name, recorded), field.name not in tried)
                    if (field.name, corrections.get(field.name, ...)) in rejected:
                        st.html(blocks.chip(Text("cases.answer.rejected"), "bad"))
                    if field.name in board.edits and not (isinstance(hands, ApplicantHands) and hands.correcting):
                        now = board.shown.decision
                        blocks.say(Text(f"dashboard.now.{now.outcome}", score=phrases.rough_score(now)), kind="narrow")


def _worked_out(board: Board, field: Field) -> None:
    was, now = (each.applicant.values[field.name] for each in (board.inquiry, board.shown))
    with st.container(key=f"row-{field.name}", gap=None):
        shown = worded(field.show(now, was))
        st.text_input(
            blocks.plain(field.label),
            shown,
            disabled=True,
            help=blocks.plain(phrases.worked_out(board.shown.schema, field)),
        )
        if now != was:
            blocks.say(Text("dashboard.was", value=field.show(was, now)), kind="was tried")


def _entry(hands: Hands, field: Field, recorded: Value, value: Value, is_claim: bool) -> None:
    name = field.name
    edited = value != recorded
    text = BLANK if value is None and (edited or field.levels) else as_text(value)
    value_input(field, field.label, f"value-{name}", text, partial(hands.edit, name), blank=field.show(None))
    if not edited:
        return
    with blocks.beside():
        kinds = {True: Text("dashboard.correction"), False: Text("dashboard.what-if")}
        was = Text("dashboard.was", value=field.show(recorded, value))
        blocks.say(was, kind="was claimed" if is_claim else "was tried")
        if isinstance(hands, ApplicantHands) and not hands.correcting:
            label = Text("dashboard.kind-of-edit", label=field.label)
            save = partial(hands.edit, name, text)
            look = {"options": kinds, "required": True, "label_visibility": "collapsed"}
            bound(st.segmented_control, label, f"kind-{name}", is_claim, save, **look)
        else:
            st.html(blocks.chip(kinds[is_claim], "warn" if is_claim else ""), width="content")
        if isinstance(hands, ApplicantHands) or not is_claim:
            hidden = blocks.about("", Text("dashboard.revert", label=field.label))
            back = (name, hands.edit, name, None)
            st.button(hidden, f"revert-{name}", on_click=attempt, args=back, icon=":material/close:", type="tertiary")


def undo(hands: Hands) -> None:
    if isinstance(hands, ApplicantHands):

        def take_back() -> None:
            hands.journey.undo()
            forget_refusals()

        label = Text("dashboard.undo")
        disabled = not hands.journey.can_undo
        st.button(label, on_click=take_back, disabled=disabled, icon=":material/undo:", type="tertiary")
