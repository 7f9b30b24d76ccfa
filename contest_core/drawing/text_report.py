"""An account as a readable report."""

import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence

from contest_core.drawing.rules import rule_in_words
from contest_core.failures import try_or_none
from contest_core.inquiry import counselling
from contest_core.inquiry.account import Account
from contest_core.inquiry.statuses import AdviceStatus
from contest_core.judging.grounds import reason
from contest_core.judging.rules import ReasonRule
from contest_core.judging.verdict import phrases
from contest_core.judging.verdict.ladder import Force
from contest_core.models import Decider
from contest_core.wording import Text, worded

_MOST_SUSPECTS = 3
_MOST_WEIGHTS = 5


def report(account: Account, failed: Sequence[str] = ()) -> str:
    """`failed` names the parts that could not be worked out. Their sections are left out."""
    with account.disclosure.wording():
        return _report(account, failed)


def _report(account: Account, failed: Sequence[str]) -> str:
    inquiry = account.inquiry
    who = {"id": inquiry.applicant.id, "model": inquiry.deployment.name, "fingerprint": account.decision.model}
    sections: dict[str, Callable[[Account], Iterable[str]]] = {
        Text("report.title" if inquiry.applicant.id else "report.title-no-id", **who): _decision,
        Text("report.verdict"): _verdict,
        Text("report.findings"): _findings,
        Text("report.notes"): lambda _: filter(None, [account.verdict.close_call, *account.verdict.notes]),
        Text("report.reasons"): _reasons,
        Text("advice.check-first"): _suspects,
        Text("report.rules"): lambda _: (rule_in_words(tested, inquiry.schema) for tested in account.rules),
        Text("report.counterfactuals"): _counterfactuals,
        Text("report.advice"): _advice,
        Text("report.flags"): _flags,
        Text("report.lime"): _lime,
        Text("report.anchor"): _anchor,
        Text("report.failed"): lambda _: [*failed, *account.verdict.missing],
        Text("report.next"): lambda _: account.next_steps,
    }
    withheld = _withheld(account)
    shown = [_section(account, title, lines) for title, lines in sections.items() if lines not in withheld]
    return "\n\n".join([*filter(None, shown), Text("verdict.no-legal-advice")])


def _withheld(account: Account) -> list[Callable[[Account], Iterable[str]]]:
    disclosure = account.disclosure
    sections: list[Callable[[Account], Iterable[str]]] = []
    if not disclosure.counterfactuals:
        sections += [_counterfactuals, _advice, _flags]
    if not disclosure.lime:
        sections.append(_lime)
    if not disclosure.anchor:
        sections.append(_anchor)
    return sections


def _section(account: Account, title: str, lines_of: Callable[[Account], Iterable[str]]) -> str:
    lines = try_or_none("report", lambda: list(lines_of(account)))
    return "\n".join([_printable(title), *map(_item, lines)]) if lines else ""


def _printable(text: str) -> str:
    """Keep control codes in a person's text away from the terminal."""
    return "".join(c if c.isprintable() or c in "\xa0\u202f" else " " for c in worded(text))


def _item(text: str) -> str:
    return textwrap.fill(_printable(text), 100, initial_indent="  - ", subsequent_indent="    ")


def _decision(account: Account) -> Iterator[str]:
    inquiry = account.inquiry
    yield phrases.what_was_decided(account.decision, account.outcome, account.decider)
    for name in inquiry.unseen:
        yield Text("report.unseen", values=phrases.values(inquiry.schema, {name: inquiry.applicant.values[name]}))


def _verdict(account: Account) -> Iterator[str]:
    verdict = account.verdict
    answer = account.answer
    yield phrases.sentences(answer.headline, answer.detail if account.lacking or account.history.answered else "")
    if any(verdict.force_of(finding) is Force.AGAINST_APPROVAL for finding in verdict.findings):
        yield Text("report.against-approval")
    level = verdict.level
    meaning = Text(f"verdict.rung.{level}")
    yield Text("report.level" if verdict.if_proven is level else "report.level-so-far", meaning=meaning)
    if verdict.if_proven is not level:
        yield Text("report.if-proven", meaning=Text(f"verdict.rung.{verdict.if_proven}"))


def _findings(account: Account) -> Iterator[str]:
    verdict = account.full_verdict
    return (phrases.in_full(finding, verdict) for finding in verdict.findings)


def _reasons(account: Account) -> Iterator[str]:
    inquiry = account.inquiry
    yield from inquiry.own_reasons
    if account.decider is Decider.LENDER:
        yield Text("journey.describes-the-model")
    for each in account.reasons:
        field = inquiry.schema[each.field]
        entry = {"label": field.label, "value": field.show(each.value), "effect": each.effect}
        if account.decision.counts_risk:
            entry["effect"] = -each.effect
        words = Text("report.points-lost" if account.decision.scale else "report.reason", **entry)
        if not account.disclosure.score:  # which the effects add up to
            words = Text("notice.reason", **entry)
        if account.advice_status is AdviceStatus.NOT_NEEDED or not account.disclosure.counterfactuals:
            yield words
        elif field.runs_with_time and inquiry.alternatives.alone(each.field) == "found":
            yield phrases.sentences(words, Text("advice.by-waiting"))
        elif field.formula and inquiry.alternatives.alone(each.field) == "blank":
            labels = [inquiry.schema[name].label for name in inquiry.subject.blanks_behind(each.field)]
            yield phrases.sentences(words, Text("advice.parts-blank", labels=labels, n=len(labels)))
        else:
            yield phrases.sentences(words, Text(f"advice.alone.{inquiry.alternatives.alone(each.field)}"))


def _suspects(account: Account) -> Iterator[str]:
    inquiry = account.inquiry
    for suspect in inquiry.check_first[:_MOST_SUSPECTS]:
        yield Text("common.at", place=inquiry.schema[suspect.field].label, fault=suspect.document)


def _counterfactuals(account: Account) -> Iterator[str]:
    inquiry = account.inquiry
    search = inquiry.alternatives.of_any_kind
    advised = [advice.counterfactual for _, advice in account.advice.options]
    unlike_advice = inquiry.alternatives.apart_from(search.found, advised)
    for found in search.found:
        kind = inquiry.alternatives.kind(found)
        if kind == "contesting" and found not in unlike_advice:
            continue
        changes = phrases.changes(inquiry.schema, inquiry.applicant.values, found.changes)
        facts = {"changes": changes, "kind": Text(f"explanations.kind.{kind}")}
        yield Text("report.nearest" if found.proven_nearest else "report.near", **facts)
    if not search.found:
        yield Text(f"verdict.search.{search.outcome}")


def _advice(account: Account) -> Iterator[str]:
    inquiry = account.inquiry
    options = account.advice.options
    if opening := counselling.opening(account):
        yield opening
    for kind, advice in options:
        found = advice.counterfactual
        changes = phrases.changes(inquiry.schema, inquiry.applicant.values, found.changes)
        votes = {"hits": advice.rivals.hits, "trials": advice.rivals.trials}
        words = Text("report.change", changes=changes, typical=phrases.typical(advice.typicality), **votes)
        words = phrases.sentences(counselling.what_it_takes(inquiry, found), words)
        yield Text("common.at", place=Text(f"advice.way.{kind}"), fault=words)


def _flags(account: Account) -> Iterator[str]:
    inquiry = account.inquiry
    for flip in inquiry.alternatives.protected_flips:
        yield phrases.protected_flip(inquiry.schema, inquiry.applicant.values, flip.changes)
    for pair in inquiry.alternatives.contradictions:
        yield phrases.contradiction(inquiry.schema, pair.field, pair.up.changes, pair.down.changes)


def _lime(account: Account) -> Iterator[str]:
    inquiry = account.inquiry
    surrogate = inquiry.explanations.surrogate
    for name in surrogate.ranked[:_MOST_WEIGHTS]:
        weight = surrogate.weights[name]
        label = inquiry.schema[name].label
        yield Text("report.weight" if weight.stable else "report.unstable-weight", label=label, **vars(weight))
    yield Text("report.fit", fit=surrogate.fit) if surrogate.ranked else Text("dashboard.no-weights")


def _anchor(account: Account) -> Iterator[str]:
    inquiry = account.inquiry
    anchor = inquiry.explanations.anchor
    short = inquiry.explanations.short_anchor
    if account.decision.group == "unapproved":
        yield Text("report.any-but-approval")
    if short.conditions != anchor.conditions:
        few = [condition.words(inquiry.schema) for condition in short.conditions]
        precision = short.agreement.precision
        yield Text("report.short-certified" if short.eligible else "report.short", few=few, precision=precision)
    yield from (condition.words(inquiry.schema) for condition in anchor.conditions)
    if not anchor.conditions:
        yield Text("report.no-condition", precision=anchor.agreement.precision)
    else:
        yield Text(
            "report.certified" if anchor.eligible else "report.not-certified",
            precision=anchor.agreement.precision,
            precision_low=anchor.agreement.low,
            coverage=anchor.coverage,
            sample=Text(f"explanations.anchor.sampler.{anchor.sampler}"),
        )
    for number, rule, _ in inquiry.rules:
        if isinstance(rule, ReasonRule) and (counts := reason.check(inquiry.explanations, rule).counts):
            yield Text("report.training-rows", number=number, **vars(counts))
