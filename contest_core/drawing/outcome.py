"""What was decided, what follows, and why."""

from typing import Literal, assert_never

from contest_core.cases.history import Standing
from contest_core.drawing.markup import Markup, tag
from contest_core.drawing.sheet import Sheet
from contest_core.drawing.tracks import arrow, from_to, key, mark, row
from contest_core.explainers.reasons import Reason
from contest_core.inquiry.account import Account
from contest_core.inquiry.board import Board
from contest_core.judging.verdict import phrases
from contest_core.models import Decider, Outcome
from contest_core.wording import Text

PanelTitle = Literal["grounds", "record"]
Method = Literal["changes", "direction", "anchor"]


def disclosed_methods(account: Account) -> list[Method]:
    disclosure = account.disclosure
    is_on: dict[Method, bool] = {
        "changes": disclosure.counterfactuals,
        "direction": disclosure.lime,
        "anchor": disclosure.anchor,
    }
    return [name for name in is_on if is_on[name]]


def heading(name: PanelTitle) -> Markup:
    return tag("h2", Text(f"dashboard.panel.{name}"), id=name)


def method_heading(name: Method) -> Markup:
    return tag("h3", Text(f"dashboard.panel.{name}"), " ", tag("span", Text(f"dashboard.method.{name}"), kind="method"))


def why_heading(account: Account) -> Markup:
    if account.decider is Decider.LENDER:
        return tag("h2", Text("dashboard.why.model"))
    if account.standing is Standing.OVERTURNED and account.outcome is Outcome.REFUSED:
        return tag("h2", Text("dashboard.why.first"))
    return tag("h2", Text(f"dashboard.why.{account.decision.outcome}"))


def _decided(account: Account) -> Text:
    if account.standing is Standing.OVERTURNED:
        was_refused = account.outcome is Outcome.REFUSED
        return Text("dashboard.decided.overturned" if was_refused else "cases.outcome.overturned")
    return Text(f"dashboard.decided.{account.outcome}")


def waiting(board: Board, sheet: Sheet) -> None:
    """While the rivals are trained."""
    words = tag("h2", _decided(board.account)), tag("p", Text("dashboard.verdict-waits"))
    sheet.put(tag("div", *words, kind="answer", role="status"))


def headline(board: Board, sheet: Sheet) -> None:
    account = board.account
    step = _next_step(board, sheet)
    lines = [tag("h2", _decided(account)), tag("p", _answer(account), kind="verdict"), tag("p", step)]
    if account.standing is Standing.OVERTURNED:
        lines.append(tag("p", Text("dashboard.set-aside")))
    elif account.lacking and account.may_dispute and board.lack:
        lines.insert(2, tag("p", Text("dashboard.if-filled")))
    facts = {"data_outcome": account.outcome, "data_standing": account.standing}
    sheet.put(tag("div", *lines, kind=f"answer {account.answer.tone}", role="status", **facts))


def _answer(account: Account) -> str:
    standing = account.standing
    case = account.history.current
    match standing:
        case Standing.OVERTURNED if case and account.outcome is not Outcome.REFUSED:
            return Text("dashboard.case-answered", reference=case.reference)
        case Standing.OVERTURNED | Standing.UPHELD:
            return Text(f"dashboard.answered.{standing}", reference=case.reference if case else "")
        case Standing.DISPUTED | Standing.UNDISPUTED:
            parts = [account.answer.headline]
            if account.decider is Decider.PERSON and account.outcome is Outcome.REFUSED:
                parts.insert(0, phrases.by_a_person())
            if case:
                parts.append(Text("dashboard.your-case", reference=case.reference))
            return phrases.sentences(*parts)
        case _:
            assert_never(standing)


def _next_step(board: Board, sheet: Sheet) -> str:
    if sheet.for_staff:
        return Text("dashboard.for-staff")
    if board.what_if_would_overturn:
        return Text("dashboard.if-true")
    return Text("dashboard.next", step=board.account.next_steps[0])


def score(board: Board, sheet: Sheet) -> None:
    board = board.explaining
    before = board.inquiry.decision
    after = board.shown.decision
    for rule in dict.fromkeys([*before.rules, *after.rules]):
        applies = Text("dashboard.rule.applies" if rule in after.rules else "dashboard.rule.lifted")
        if rule not in before.rules:
            applies = Text("dashboard.rule.would-apply")
        sheet.say(applies, " ", tag("strong", rule.reason), kind="policy")
    if board.account.disclosure.figures:
        _scale(board, sheet)
    else:
        sheet.say(_what_is_disclosed(board), " ", tag("strong", _after_edits(board)))


def _what_is_disclosed(board: Board) -> str:
    disclosure = board.account.disclosure
    decision = board.inquiry.decision
    parts = [Text("dashboard.how-card" if decision.scale else "dashboard.how-model")]
    if decision.counts_risk:
        parts.append(Text("dashboard.fewer-is-better"))
    if disclosure.score:
        parts.append(Text("dashboard.score-alone", figure=phrases.score_of(decision)))
    if disclosure.threshold:
        needed = phrases.needed(decision)
        if decision.counts_risk:
            parts.append(Text("dashboard.risk-cutoff-alone", figure=needed))
        else:
            parts.append(
                Text("dashboard.cutoff-alone" if decision.scale else "dashboard.threshold-alone", figure=needed)
            )
    if decision.counts_risk:
        parts.append(Text(f"dashboard.risk-or-not.{decision.score_side}"))
    else:
        parts.append(Text(f"dashboard.enough-or-not.{decision.score_side}"))
    return phrases.sentences(*parts)


def _scale(board: Board, sheet: Sheet) -> None:
    before = board.inquiry.decision
    after = board.shown.decision
    values = {"score": phrases.rough_score(before), "threshold": phrases.needed(before)}
    words = Text("dashboard.card" if before.scale else "dashboard.score", **values)
    if before.counts_risk:
        words = phrases.sentences(Text("dashboard.risk-card", **values), Text("dashboard.fewer-is-better"))
    band = before.threshold if before.band is None else before.band
    marks = [mark("refusing", 0, band), mark("approving", before.threshold, 1)]
    if before.band is not None:
        marks.append(mark("referring", band, before.threshold))
        words = phrases.sentences(words, Text("dashboard.band", start=phrases.band(before)))
    marks.append(mark("threshold", before.threshold))
    if board.edits:
        start = before.probability_good
        marks += [mark("before", start), arrow("edit", start, after.probability_good)]
    marks.append(mark("you", after.probability_good))
    ends = Text("dashboard.scale.low"), Text("dashboard.scale.high")
    if before.scale:
        ends = Text("dashboard.scale.few"), Text("dashboard.scale.many")
    if before.counts_risk:
        ends = ends[1], ends[0]
    sheet.put(row(tag("span", words, " ", tag("strong", _after_edits(board))), *marks, kind="scale", ends=ends))


def _after_edits(board: Board) -> str:
    if board.edits and board.account.decider is Decider.LENDER:
        return with_edits(board)
    then = []
    if board.inquiry.if_true.moves:
        corrected = board.inquiry.if_true.corrected.after
        then.append(Text(f"dashboard.score-after.corrected.{corrected.outcome}", score=phrases.rough_score(corrected)))
    if board.edits.keys() & board.tried:
        tried = board.shown.decision
        then.append(Text(f"dashboard.score-after.tried.{tried.outcome}", score=phrases.rough_score(tried)))
    return phrases.sentences(*then)


def with_edits(board: Board) -> Text:
    """A lender that did not follow its model may not follow it on the edited record either."""
    outcome = board.shown.decision.outcome
    if board.account.decider is Decider.LENDER:
        return Text(f"dashboard.model-now.{outcome}")
    return Text(f"dashboard.now.{outcome}")


def reasons(board: Board, sheet: Sheet) -> None:
    board = board.explaining
    shown = board.shown
    if own := board.inquiry.own_reasons:
        sheet.say(Text("dashboard.own-reasons"), " ", tag("strong", "; ".join(own)))
    if shown.decision.by_rule_alone:
        rules = len(shown.decision.rules)
        sheet.say(Text("dashboard.rule-alone-edited" if board.edits else "dashboard.rule-alone", n=rules))
        return
    if not board.reasons:
        if not board.edits:  # which say nothing about why the lender decided
            sheet.say(phrases.no_main_reason(shown.decision))
        return
    side = board.inquiry.decision.side
    if not board.edits:
        sheet.say(Text(f"dashboard.reasons.{side}"), kind="lead-in")
    elif board.edits_flip:
        sheet.say(Text(f"dashboard.reasons-edited.{side}"), kind="lead-in")
    else:
        sheet.say(Text(f"dashboard.reasons-now.{side}"), kind="lead-in")
    was = {reason.field: reason for reason in board.inquiry.explanations.reasons.effects}
    reach = max(abs(effect) for reason in board.reasons for effect in (reason.effect, was[reason.field].effect))
    for reason in board.reasons:
        old = was[reason.field]
        way: Literal["for", "against"] = "for" if reason.helps else "against"
        bars = [mark(f"bar {way}", 0, abs(reason.effect) / reach)]
        if board.edits and old.helps == reason.helps:
            bars.append(mark("before", abs(old.effect) / reach))
        about = _about(board, reason)
        if reason.helps != old.helps:
            about = phrases.sentences(Text(f"dashboard.counts.{way}"), about)
        line = row(_entry(board, reason, old), *bars) + tag("p", about, kind="because")
        sheet.put(tag("div", line, kind="reason", data_field=reason.field))
    if board.edits:
        sheet.put(key(before=Text("dashboard.key.before")))


def _entry(board: Board, reason: Reason, old: Reason) -> Markup:
    field = board.shown.schema[reason.field]
    value = from_to(field, old.value, reason.value) if field.name in board.edits else field.show(reason.value)
    return tag("span", field.label, ": ", tag("strong", value))


def _about(board: Board, reason: Reason) -> str:
    field = board.shown.schema[reason.field]
    facts = None if reason.field in board.edits else board.account.backgrounds.get(reason.field)
    parts: list[str] = []
    if facts and facts.comparison:
        way = field.more if facts.comparison == "more" else field.less
        parts.append(Text(f"dashboard.compared.{board.inquiry.decision.side}", way=way))
    if board.shown.decision.scale and board.account.disclosure.score:  # which these add up to
        got_more = reason.helps != board.shown.decision.counts_risk
        parts.append(Text("dashboard.points-more" if got_more else "dashboard.points-fewer", points=abs(reason.effect)))
    if facts and (past := facts.past):
        value = field.show(reason.value)
        parts.append(Text(f"dashboard.past.{past.who}", value=value, repaid=past.repaid, all=past.all_repaid))
        if not past.bears_it_out:
            parts.append(Text("dashboard.past.unexplained"))
    return phrases.sentences(*parts)
