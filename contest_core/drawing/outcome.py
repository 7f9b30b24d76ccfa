"""The answer in a sentence, the score with its reasons, the ladder and the vote."""

from functools import partial

from contest_core.drawing.ladder import Level
from contest_core.drawing.ladder import ladder as drawn_ladder
from contest_core.drawing.markup import Markup, bullet_list, chip, tag, unseen
from contest_core.drawing.sheet import Sheet
from contest_core.drawing.tracks import arrow, from_to, key, mark, row
from contest_core.grounds import multiplicity
from contest_core.inquiry import pointing
from contest_core.inquiry.board import Board
from contest_core.verdict import Rung, guidance, phrases
from contest_core.wording import Text


def heading(board: Board, name: str) -> tuple[Text, Markup]:
    """A panel's title, alone and with its method."""
    title, decision = Text(f"dashboard.panel.{name}"), board.inquiry.decision
    if name == "why" and not board.inquiry.mismatch:
        title = Text(f"dashboard.why.{decision.outcome}")
    method = Text("dashboard.points-method" if name == "why" and decision.scale else f"dashboard.method.{name}")
    return title, tag("h3", title, " ", tag("span", method, kind="method"))


def headline(board: Board, sheet: Sheet) -> None:
    verdict = board.verdict
    tone, sentence, _detail = guidance.answer(verdict.model_copy(update={"lacking": None}))
    if verdict.refused and not (verdict.mismatch or verdict.pending):
        blank = verdict.lacking[0] if verdict.lacking and tone == "no" else ""
        sentence = Text(
            f"dashboard.refused-by.{'rule' if verdict.ruled else 'person' if verdict.referred else 'score'}",
            answer=blank or sentence,
        )
        tone = "maybe" if blank else tone
    step = Text("dashboard.next", step=(first := guidance.next_steps(verdict)[0]))
    if first.code == "verdict.next.check-record" and (suspects := board.inquiry.check_first[:3]):
        step = Text("advice.next-check", labels=[board.inquiry.schema[suspect.field].label for suspect in suspects])
    if sheet.for_staff:
        step = Text("dashboard.for-staff")
    elif case := sheet.case:
        step = Text("dashboard.your-case", reference=case.reference, status=Text(f"cases.status.{case.status}"))
        if case.reply:
            sentence, tone = Text(f"cases.outcome.{case.reply.outcome}"), "yes" if case.status == "overturned" else "no"
            step = Text("dashboard.case-answered", reference=case.reference)
    elif board.what_ifs and verdict.refused and board.shown.decision.approved and not verdict.if_proven.overturns:
        step = Text("dashboard.if-true")
    sheet.put(tag("div", tag("h2", sentence), tag("p", step), kind=f"answer {tone}", role="status"))


def score(board: Board, sheet: Sheet) -> None:
    before, after = board.inquiry.decision, board.shown.decision
    values = {"score": phrases.rough_score(before), "threshold": phrases.needed(before)}
    words = Text(f"dashboard.{'card' if before.scale else 'score'}.{before.score_side}", **values)
    band = before.threshold if before.band is None else before.band
    marks = [mark("refusing", 0, band), mark("approving", before.threshold, 1)]
    if before.band is not None:
        marks.append(mark("referring", band, before.threshold))
        words = (
            words if before.passes else phrases.sentences(words, Text("verdict.in-band", start=phrases.band(before)))
        )
    for rule in dict.fromkeys([*before.rules, *after.rules]):
        label = Text("dashboard.rule.applies" if rule in after.rules else "dashboard.rule.lifted")
        sheet.say(chip(label, "warn" if rule in after.rules else "good"), " ", tag("strong", rule.reason))
    marks.append(mark("threshold", before.threshold))
    corrected, then = board.inquiry.claimed.corrected.after, []
    if board.inquiry.claimed.moves:
        then.append(Text(f"dashboard.score-after.corrected.{corrected.outcome}", score=phrases.rough_score(corrected)))
    if board.edits.keys() & board.what_ifs.keys():
        then.append(Text(f"dashboard.score-after.tried.{after.outcome}", score=phrases.rough_score(after)))
    if board.edits:
        start = before.probability_good
        marks += [mark("before", start), arrow("edit", start, after.probability_good)]
    line = tag("span", words, " ", tag("strong", phrases.sentences(*then)))
    sheet.put(row(line, *marks, mark("you", after.probability_good), kind="scale"))


def reasons(board: Board, sheet: Sheet) -> None:
    shown, was = board.shown, {reason.field: reason for reason in board.inquiry.explanations.reasons.effects}
    effects = [0, *(effect for r in board.reasons for effect in (r.effect, was[r.field].effect))]

    def at(effect: float) -> float:
        return (effect - min(effects)) / (max(effects) - min(effects))

    if shown.decision.rules and shown.decision.passes:
        sheet.say(Text("dashboard.rule-alone", n=len(shown.decision.rules)))
        return
    if not board.reasons:
        sheet.say(Text("journey.nothing-for" if shown.decision.approved else "journey.nothing-against"))
    for reason in board.reasons:
        field, old = shown.schema[reason.field], was[reason.field]
        value = field.show(reason.value)
        if field.name in board.edits:
            value = (
                Text("dashboard.to-edit", old=field.show(old.value))
                if field.levels
                else from_to(field, old.value, reason.value)
            )
        way = "for" if reason.effect > 0 else "against"
        words = tag("span", field.label, ": ", tag("strong", value))
        if shown.decision.scale:
            words += tag("span", " ", Text("dashboard.points-gained", points=reason.effect))
        if (way == "for") != board.inquiry.decision.approved:
            words += unseen(Text(f"dashboard.counts.{way}"))
        bars = [mark(f"bar {way}", at(0), at(reason.effect)), mark("zero", at(0))]
        bars += [mark("before", at(old.effect))] if board.edits else []
        with sheet.beside():
            sheet.put(row(words, *bars))
            rule = pointing.at_reason(shown.subject, field.name, reason.effect)
            if field.name not in board.edits:
                sheet.offer(board, f"reason-{field.name}", Text(f"dashboard.point.reason.{way}"), field.label, rule)
        sheet.tell_result(board, f"reason-{field.name}")


def _rung(board: Board, level: Level) -> tuple[str, Markup]:
    claims, name = board.inquiry.claims, Text(f"dashboard.rung.{level.rung}")
    if level.found and level.rung.overturns:
        grounds = dict.fromkeys(Text(f"verdict.ground.{finding.ground}") for finding in level.holding or level.found)
        return Text("verdict.list", items=list(grounds)), level.mark
    if level.rung == Rung.EPISTEMIC and board.verdict.close_call:
        return Text("verdict.ground.multiplicity"), tag("span", Text("dashboard.too-close"), kind="aside")
    if level.rung == Rung.NORMATIVE:
        given = "judged" if claims.other_evidence else "measured" if claims.evidence else "none"
        return name, tag("span", Text(f"dashboard.evidence.{given}"), kind="aside")
    return name, level.mark


def ladder(board: Board, sheet: Sheet) -> None:
    verdict = board.verdict
    if verdict.refused and not verdict.mismatch:
        sheet.put(drawn_ladder(verdict, partial(_rung, board)))
    else:
        found = {Text(f"verdict.ground.{f.ground}"): phrases.standing(f, verdict.refused) for f in verdict.findings}
        sheet.say(guidance.answer(verdict).detail if verdict.mismatch else Text("dashboard.no-grounds-needed"))
        sheet.put(bullet_list(tag("span", ground, " ", chip(standing)) for ground, standing in found.items()))
    if verdict.missing:
        sheet.say(tag("strong", Text("claims.not-checked", names=verdict.missing)))


def vote(board: Board, sheet: Sheet) -> None:
    inquiry = board.inquiry
    if inquiry.decision.rules and board.shown.decision.rules:
        sheet.say(phrases.no_vote())
        return
    recorded, edited = (inquiry.others.vote(each.subject.point, each.decision) for each in (inquiry, board.shown))
    words = multiplicity.in_words(recorded)
    then = Text("dashboard.vote-after", hits=edited.approval.hits) if board.edits else ""
    pairs = zip(edited.votes, recorded.votes, strict=True)
    kinds = [("yes" if now else "no") + (" changed" if now != once else "") for now, once in pairs]
    order = ["yes", "yes changed", "no changed", "no"]  # scattered marks would look like more
    reasons = {"memorised": inquiry.memorised, "mismatch": inquiry.mismatch, "unlike": recorded.unlike}
    void = next((Text(f"dashboard.vote-void.{why}") for why, holds in reasons.items() if holds), "")
    seats = (tag("i", kind=kind) for kind in sorted(kinds, key=order.index))
    marks = tag("div", *seats, kind="ballot void" if void else "ballot", aria_hidden="true")
    changed = Text("dashboard.key.changed") if {*kinds} - {"yes", "no"} else ""
    no = Text("dashboard.key.refuses") if inquiry.decision.band is None else Text("dashboard.key.does-not")
    legend = key(yes=Text("dashboard.key.approves"), no=no, changed=changed)
    sheet.put(tag("div", tag("p", words, " ", tag("strong", then)), marks, legend, kind="plot"))
    if void:
        sheet.say(tag("strong", void))
