"""The record, editable in place."""

from collections.abc import Mapping, Sequence
from functools import partial

import streamlit as st

from contest_core.cases.history import Standing
from contest_core.drawing.outcome import with_edits
from contest_core.inquiry.board import Board
from contest_core.judging.evidence.enough import Enough
from contest_core.judging.grounds.claim import ClaimStanding
from contest_core.judging.verdict import phrases
from contest_core.schema import Field, Value
from contest_core.streamlit_internals import Container
from contest_core.ui import blocks
from contest_core.ui.dashboard.hands import ApplicantHands, Hands
from contest_core.ui.inputs import BLANK, as_text, attempt, bound, forget_refusals, value_input
from contest_core.wording import Text, worded

#: A menu cannot wrap its text. So a longer value gets a line of its own, and a still longer one is written out too.
_FITS_BESIDE = 18
_FITS_BELOW = 42


def panel(board: Board, hands: Hands) -> None:
    enough = hands.journey.enough(board.account) if isinstance(hands, ApplicantHands) else board.account.enough
    blocks.say(Text("dashboard.record-lead"), " ", Text("dashboard.enough-lead") if enough else "")
    rows(board, hands, enough)


def rows(board: Board, hands: Hands, enough: Mapping[str, Sequence[Enough]] | None = None) -> None:
    """A claim shows even where it is past the limit on queries, and so is not scored."""
    inquiry = board.inquiry
    corrections = inquiry.claims.corrections
    tried = board.what_ifs
    if isinstance(hands, ApplicantHands):
        corrections |= hands.journey.personal.claims.corrections
        tried = {} if hands.correcting else hands.journey.personal.what_ifs
    edits = {**corrections, **tried}
    with st.container(key="record", gap=None):
        for field in inquiry.schema.fields:
            if field.formula and field.name in inquiry.deployment.used:
                _worked_out(board, field)
            elif field.name in inquiry.deployment.fields:
                recorded = inquiry.applicant.values.get(field.name)
                value = edits.get(field.name, recorded)
                with _row(field):
                    _entry(board, hands, field, value, is_claim=field.name not in tried)
                    if value == recorded or field.name not in board.edits:  # as when it was rejected
                        _offer(hands, field, (enough or {}).get(field.name, ()))


def unused(board: Board, hands: ApplicantHands) -> None:
    """The entries that the model was not shown. They can be corrected, and trying them out would show nothing."""
    inquiry = board.inquiry
    fields = [
        field for field in inquiry.schema.fields if field.name not in inquiry.deployment.used and not field.formula
    ]
    if not (fields := [field for field in fields if field.name in inquiry.applicant.values]):
        return
    corrections = hands.journey.personal.claims.corrections
    box = st.expander(Text("dashboard.unused"), key="unused", on_change="rerun")
    if box.open:
        with box, st.container(key="record-unused", gap=None):
            blocks.aside(Text("dashboard.unused-meaning"))
            for field in fields:
                value = corrections.get(field.name, inquiry.applicant.values[field.name])
                with _row(field):
                    _entry(board, ApplicantHands(hands.journey, correcting=True), field, value, is_claim=True)


def _row(field: Field) -> Container:
    """The key stays the same whatever the value, or the box would lose the focus."""
    longest = max((len(worded(level.label)) for level in field.levels), default=0)
    return st.container(key=f"row-{'wide-' if longest > _FITS_BESIDE else ''}{field.name}", gap=None)


def _worked_out(board: Board, field: Field) -> None:
    was = board.inquiry.applicant.values[field.name]
    now = board.shown.applicant.values[field.name]
    with _row(field):
        st.text_input(blocks.plain(field.label), worded(field.show(now, was)), disabled=True)
        blocks.say(phrases.worked_out(board.shown.schema, field), kind="note")
        if now != was:
            blocks.say(Text("dashboard.was", value=field.show(was, now)), kind="was tried")


def _entry(board: Board, hands: Hands, field: Field, value: Value, *, is_claim: bool) -> None:
    name = field.name
    recorded = board.inquiry.applicant.values.get(name)
    text = BLANK if value is None and (value != recorded or field.levels) else as_text(value)
    value_input(field, field.label, f"value-{name}", text, partial(hands.edit, name), blank=field.show(None))
    shown = field.show(value)
    if value in field.kept_codes or (field.levels and len(worded(shown)) > _FITS_BELOW):
        blocks.say(shown, kind="note")
    if name in board.shown.unseen:
        blocks.say(Text("dashboard.unseen"), kind="note")
    if value == recorded:
        return
    is_filed = board.account.has_filed(name, value)
    is_claim |= is_filed
    with blocks.beside():
        blocks.say(
            Text("dashboard.was", value=field.show(recorded, value)), kind="was claimed" if is_claim else "was tried"
        )
        if not is_claim or (isinstance(hands, ApplicantHands) and not is_filed):
            label = blocks.about(Text("dashboard.revert"), field.label)
            st.button(label, f"revert-{name}", on_click=attempt, args=(name, hands.edit, name, None), type="tertiary")
    _kind_of_edit(board, hands, field, text, is_claim=is_claim, is_filed=is_filed)
    is_filing = isinstance(hands, ApplicantHands) and hands.correcting
    if name in board.edits and not is_filing and board.account.standing is not Standing.OVERTURNED:
        blocks.say(with_edits(board), kind="now")


def _kind_of_edit(board: Board, hands: Hands, field: Field, text: str, *, is_claim: bool, is_filed: bool) -> None:
    """What was filed can no longer be changed into a what-if."""
    answered = [*board.account.rejected, *board.inquiry.claims]
    same = (claim for claim in answered if claim.field == field.name and as_text(claim.value) == text)
    standing: ClaimStanding = next((claim.standing for claim in same), "claimed")
    kinds = {False: Text("dashboard.what-if"), True: Text("dashboard.correction")}
    if is_claim and standing != "claimed":
        st.html(blocks.chip(Text(f"cases.answer.{standing}"), "good" if standing == "accepted" else "bad"))
        if standing == "rejected":
            blocks.say(Text("dashboard.on-file-counts"), kind="note")
    elif is_filed and isinstance(hands, ApplicantHands):
        st.html(blocks.chip(Text("dashboard.filed"), "warn"))
        if board.account.standing is Standing.DISPUTED:
            blocks.say(Text("dashboard.filed-stays"), kind="note")
    elif isinstance(hands, ApplicantHands) and not hands.correcting:
        label = Text("dashboard.kind-of-edit", label=field.label)
        save = partial(hands.edit, field.name, text)
        look = {"options": kinds, "required": True, "label_visibility": "collapsed"}
        bound(st.segmented_control, label, f"kind-{field.name}", is_claim, save, **look)
        if is_claim and (case := board.account.history.dispute) and case.is_open:
            blocks.say(Text("dashboard.not-added-yet"), kind="note")
    else:
        st.html(blocks.chip(kinds[is_claim], "warn" if is_claim else ""))


def _offer(hands: Hands, field: Field, enough: Sequence[Enough]) -> None:
    if not enough:
        return
    with st.container(key=f"enough-{field.name}", horizontal=True, vertical_alignment="center", gap="xxsmall"):
        st.html(blocks.tag("span", Text("dashboard.enough"), kind="note"), width="content")
        for place, run in enumerate(enough):
            words = field.show(run.low)
            if run.low != run.high:
                low = field.show(run.low, with_unit=False)
                words = Text("dashboard.enough-range", low=low, high=field.show(run.high))
            pick = (field.name, hands.edit, field.name, as_text(run.nearest))
            label = blocks.about(blocks.plain(words), field.label)
            st.button(label, f"pick-{field.name}-{place}", on_click=attempt, args=pick)


def undo(hands: Hands) -> None:
    if isinstance(hands, ApplicantHands):

        def take_back() -> None:
            hands.journey.undo()
            forget_refusals()

        disabled = not hands.journey.can_undo
        st.button(
            Text("dashboard.undo"), on_click=take_back, disabled=disabled, icon=":material/undo:", type="tertiary"
        )
