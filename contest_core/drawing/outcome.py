"""The answer in a sentence, the score with its reasons, the ladder and the vote."""

from typing import assert_never

from contest_core.cases.history import Standing
from contest_core.drawing.ladder import ladder as drawn_ladder
from contest_core.drawing.ladder import rung_mark
from contest_core.drawing.markup import Markup, bullet_list, chip, tag, unseen
from contest_core.drawing.sheet import Sheet
from contest_core.drawing.tracks import arrow, from_to, key, mark, row
from contest_core.inquiry import pointing
from contest_core.inquiry.account import Account
from contest_core.inquiry.board import Board
from contest_core.inquiry.statuses import GroundStatus
from contest_core.judging.grounds import multiplicity
from contest_core.judging.grounds.inquiry import Void
from contest_core.judging.verdict import Rung, phrases
from contest_core.judging.verdict.ladder import OVERTURNING_RUNGS
from contest_core.models import Decider, Outcome
from contest_core.wording import Text


def heading(board: Board, name: str) -> tuple[Text, Markup]:
    """A panel's title, alone and with its method."""
    account = board.account
    title = Text(f"dashboard.panel.{name}")
    if name == "why" and account.standing is Standing.OVERTURNED:
        title = Text("dashboard.why.first")
    elif name == "why" and account.decider is not Decider.LENDER:
        title = Text(f"dashboard.why.{account.decision.outcome}")
    by_points = name == "why" and account.decision.scale
    method = Text("dashboard.points-method" if by_points else f"dashboard.method.{name}")
    return title, tag("h3", title, " ", tag("span", method, kind="method"))


def _is_plain_refusal(account: Account) -> bool:
    return account.outcome is Outcome.REFUSED and account.decider is not Decider.LENDER


def headline(board: Board, sheet: Sheet) -> None:
    account = board.account
    tone, sentence, _ = account.answer
    if _is_plain_refusal(account) and account.standing in (Standing.UNDISPUTED, Standing.DISPUTED):
        sentence = Text(f"dashboard.refused-by.{account.decider}", answer=sentence)
    step = Text("dashboard.for-staff") if sheet.for_staff else _next_step(board)
    facts = {"data_outcome": account.outcome, "data_standing": account.standing}
    sheet.put(tag("div", tag("h2", sentence), tag("p", step), kind=f"answer {tone}", role="status", **facts))


def _next_step(board: Board) -> str:
    account = board.account
    standing = account.standing
    match standing:
        case Standing.UPHELD | Standing.OVERTURNED:
            return account.answer.detail
        case Standing.DISPUTED if case := account.history.current:
            return Text("dashboard.your-case", reference=case.reference, status=Text(f"cases.status.{case.status}"))
        case Standing.DISPUTED | Standing.UNDISPUTED:
            first = account.next_steps[0]
        case _:
            assert_never(standing)
    if board.what_if_would_overturn:
        return Text("dashboard.if-true")
    if first.code == "verdict.next.check-record" and (suspects := board.inquiry.check_first[:3]):
        return Text("advice.next-check", labels=[board.inquiry.schema[suspect.field].label for suspect in suspects])
    return Text("dashboard.next", step=first)


def score(board: Board, sheet: Sheet) -> None:
    before = board.inquiry.decision
    after = board.shown.decision
    values = {"score": phrases.rough_score(before), "threshold": phrases.needed(before)}
    words = Text(f"dashboard.{'card' if before.scale else 'score'}.{before.score_side}", **values)
    band = before.threshold if before.band is None else before.band
    marks = [mark("refusing", 0, band), mark("approving", before.threshold, 1)]
    if before.band is not None:
        marks.append(mark("referring", band, before.threshold))
        if before.score_side == "refused":
            words = phrases.sentences(words, Text("verdict.in-band", start=phrases.band(before)))
    for rule in dict.fromkeys([*before.rules, *after.rules]):
        label = Text("dashboard.rule.applies" if rule in after.rules else "dashboard.rule.lifted")
        sheet.say(chip(label, "warn" if rule in after.rules else "good"), " ", tag("strong", rule.reason))
    marks.append(mark("threshold", before.threshold))
    corrected = board.inquiry.if_true.corrected.after
    then = []
    if board.inquiry.if_true.moves:
        then.append(Text(f"dashboard.score-after.corrected.{corrected.outcome}", score=phrases.rough_score(corrected)))
    if board.edits.keys() & board.what_ifs.keys():
        then.append(Text(f"dashboard.score-after.tried.{after.outcome}", score=phrases.rough_score(after)))
    if board.edits:
        start = before.probability_good
        marks += [mark("before", start), arrow("edit", start, after.probability_good)]
    line = tag("span", words, " ", tag("strong", phrases.sentences(*then)))
    sheet.put(row(line, *marks, mark("you", after.probability_good), kind="scale"))


def reasons(board: Board, sheet: Sheet) -> None:
    shown = board.shown
    was = {reason.field: reason for reason in board.inquiry.explanations.reasons.effects}
    effects = [0, *(effect for r in board.reasons for effect in (r.effect, was[r.field].effect))]

    def at(effect: float) -> float:
        return (effect - min(effects)) / (max(effects) - min(effects))

    if own := board.inquiry.own_reasons:
        sheet.say(Text("common.at", place=Text("imports.particular.reasons"), fault=tuple(own)))
    if shown.decision.by_rule_alone:
        sheet.say(Text("dashboard.rule-alone", n=len(shown.decision.rules)))
        return
    if not board.reasons:
        sheet.say(phrases.no_main_reason(shown.decision))
    for reason in board.reasons:
        field = shown.schema[reason.field]
        old = was[reason.field]
        value = field.show(reason.value)
        if field.name in board.edits:
            value = (
                Text("dashboard.to-edit", old=field.show(old.value))
                if field.levels
                else from_to(field, old.value, reason.value)
            )
        way = "for" if reason.helps else "against"
        words = tag("span", field.label, ": ", tag("strong", value))
        if shown.decision.scale:
            words += tag("span", " ", Text("dashboard.points-gained", points=reason.effect))
        if reason.helps != old.helps:
            words += unseen(Text(f"dashboard.counts.{way}"))
        bars = [mark(f"bar {way}", at(0), at(reason.effect)), mark("zero", at(0))]
        bars += [mark("before", at(old.effect))] if board.edits else []
        with sheet.beside():
            sheet.put(row(words, *bars))
            rule = pointing.at_reason(shown.subject, field.name, reason.effect)
            if field.name not in board.edits:
                sheet.offer(board, f"reason-{field.name}", Text(f"dashboard.point.reason.{way}"), field.label, rule)
        sheet.tell_result(board, f"reason-{field.name}", rule)


def _rung(account: Account, rung: Rung) -> tuple[str, Markup]:
    status, found = account.on_rung(rung)
    name = Text(f"dashboard.rung.{rung}")
    if found and rung in OVERTURNING_RUNGS:
        grounds = dict.fromkeys(Text(f"verdict.ground.{finding.ground}") for finding in found)
        return Text("verdict.list", items=list(grounds)), rung_mark(rung, status)
    if rung is Rung.EPISTEMIC and account.ground("multiplicity").status is GroundStatus.CLOSE_CALL:
        return Text("verdict.ground.multiplicity"), tag("span", Text("dashboard.too-close"), kind="aside")
    if rung is Rung.NORMATIVE:
        return name, tag("span", Text(f"dashboard.evidence.{account.ground('overruling').status}"), kind="aside")
    return name, rung_mark(rung, status)


def ladder(board: Board, sheet: Sheet) -> None:
    account = board.account
    verdict = account.verdict
    if account.outcome is Outcome.APPROVED or account.decider is Decider.LENDER:
        found = {Text(f"verdict.ground.{f.ground}"): phrases.force(f, verdict) for f in verdict.findings}
        sheet.say(account.answer.detail if account.decider is Decider.LENDER else Text("dashboard.no-grounds-needed"))
        sheet.put(bullet_list(tag("span", ground, " ", chip(force)) for ground, force in found.items()))
    else:
        sheet.put(drawn_ladder(account, _rung))
    if verdict.missing:
        sheet.say(tag("strong", Text("claims.not-checked", names=verdict.missing)))


def vote(board: Board, sheet: Sheet) -> None:
    account = board.account
    if account.vote_void is Void.RULED and board.edited.vote_void is Void.RULED:
        sheet.say(phrases.no_vote())
        return
    recorded = account.vote
    edited = board.edited.vote
    words = multiplicity.in_words(recorded)
    then = Text("dashboard.vote-after", hits=edited.approval.hits) if board.edits else ""
    pairs = zip(edited.votes, recorded.votes, strict=True)
    kinds = [("yes" if now else "no") + (" changed" if now != once else "") for now, once in pairs]
    order = ["yes", "yes changed", "no changed", "no"]  # scattered marks would look like more
    void = Text(f"dashboard.vote-void.{account.vote_void}") if account.vote_void not in (None, Void.RULED) else ""
    seats = (tag("i", kind=kind) for kind in sorted(kinds, key=order.index))
    marks = tag("div", *seats, kind="ballot void" if void else "ballot", aria_hidden="true")
    changed = Text("dashboard.key.changed") if {*kinds} - {"yes", "no"} else ""
    no = Text("dashboard.key.refuses") if account.decision.band is None else Text("dashboard.key.does-not")
    legend = key(yes=Text("dashboard.key.approves"), no=no, changed=changed)
    sheet.put(tag("div", tag("p", words, " ", tag("strong", then)), marks, legend, kind="plot"))
    if void:
        sheet.say(tag("strong", void))
