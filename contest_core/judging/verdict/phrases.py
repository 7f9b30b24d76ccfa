"""One wording for each quantity, so that pages, reports and letters agree."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Literal, assert_never

from contest_core.judging.verdict.ladder import Finding, Verdict
from contest_core.models import Decider, Decision, Outcome
from contest_core.schema import Field, Schema, Value
from contest_core.wording import Text, number


def sentences(*parts: str) -> Text:
    return Text("common.sentences", parts=[part for part in parts if part])


def memorised() -> Text:
    return Text("verdict.memorised")


def not_the_models() -> Text:
    return Text("verdict.not-the-models")


def score(value: float, threshold: float) -> str:
    """Two decimals, or as many as it takes to show which side of the threshold it is on."""
    for digits in range(2, 12):
        shown = round(value, digits)
        if (shown > threshold, shown < threshold) == (value > threshold, value < threshold):
            break
    return number(f"{value:.{digits}f}")


def score_of(decision: Decision, chance: float | None = None) -> str:
    """Its own score, or another by the same model."""
    if chance is None:
        chance = decision.probability_good
    lines = [decision.threshold, *filter(None, [decision.band])]
    if not (scale := decision.scale):
        return max((score(chance, line) for line in lines), key=len)
    points = float(scale.of(chance))
    cutoffs = [scale.cutoff(line) for line in lines]

    def keeps_its_side(digits: int) -> bool:
        return all(scale.reaches(round(points, digits), line) == scale.reaches(points, line) for line in cutoffs)

    digits = next(filter(keeps_its_side, range(1, 7)), 7)
    return Text("verdict.points", points=round(points, digits))


def two_scores(decision: Decision, first: float, second: float) -> tuple[str, str]:
    """With as many decimals as it takes to tell them apart."""
    shown = score_of(decision, first), score_of(decision, second)
    if shown[0] != shown[1] or first == second or decision.scale:
        return shown
    digits = next((n for n in range(3, 10) if round(first, n) != round(second, n)), 10)
    return number(f"{first:.{digits}f}"), number(f"{second:.{digits}f}")


def needed(decision: Decision) -> str:
    """The threshold, or a scorecard's cut-off."""
    scale = decision.scale
    if scale:
        return Text("verdict.points", points=scale.cutoff(decision.threshold))
    return threshold(decision.threshold)


def rough_score(decision: Decision) -> str:
    """Two decimals, and words where those would not show its side of the threshold."""
    if len(score(decision.probability_good, decision.threshold)) <= len("0.00") or decision.scale:
        return score_of(decision)
    return Text(f"verdict.score-just.{decision.score_side}", threshold=threshold(decision.threshold))


def threshold(value: float) -> str:
    return number(f"{value:.2f}" if round(value, 2) == value else str(round(value, 6)))


def decided(decision: Decision) -> Text:
    values = {"score": score_of(decision), "threshold": needed(decision)}
    if decision.rules:
        return Text("verdict.ruled", reasons=[rule.reason for rule in decision.rules])
    if decision.counts_risk:
        return Text(f"verdict.risk-card.{decision.outcome}", **values)
    if decision.scale:
        return Text(f"verdict.card.{decision.outcome}", **values)
    return Text(f"verdict.decided.{decision.outcome}", **values)


def by_model(decision: Decision) -> Text:
    """Names no outcome, for where a person or the lender has the last word."""
    values = {"score": score_of(decision), "threshold": needed(decision)}
    side = decision.score_side
    scored = Text(f"verdict.by-model.{side}", **values)
    if decision.counts_risk:
        scored = Text(f"verdict.by-risk-card.{side}", **values)
    elif decision.scale:
        scored = Text(f"verdict.by-card.{side}", **values)
    if decision.rules:
        reasons = [rule.reason for rule in decision.rules]
        return sentences(Text("verdict.by-rule", reasons=reasons, n=len(reasons)), scored)
    if decision.referred and decision.counts_risk:
        return sentences(scored, Text("verdict.in-risk-band", start=band(decision)))
    if decision.referred:
        return sentences(scored, Text("verdict.in-band", start=band(decision)))
    return scored


def what_was_decided(decision: Decision, outcome: Outcome, decider: Decider) -> Text:
    """The lender's outcome, with the model's part in it."""
    match decider:
        case Decider.LENDER:
            return sentences(mismatch(outcome is Outcome.REFUSED), by_model(decision))
        case Decider.PERSON if outcome is Outcome.APPROVED:
            return sentences(Text("verdict.approved-by-person"), by_model(decision))
        case Decider.PERSON if outcome is Outcome.REFUSED:
            return sentences(by_a_person(), by_model(decision))
        case Decider.PERSON | Decider.RULE | Decider.SCORE:
            return decided(decision)
        case _:
            assert_never(decider)


def band(decision: Decision) -> str:
    """The lowest score on which a person decides."""
    return needed(replace(decision, threshold=decision.band or 0))


def no_main_reason(decision: Decision) -> Text:
    return Text("journey.nothing-for" if decision.approved else "journey.nothing-against")


def by_a_person() -> Text:
    return Text("verdict.refused-by-person")


def no_vote() -> Text:
    return Text("verdict.no-vote")


def mismatch(refused: bool) -> Text:
    return Text("verdict.mismatch.refused" if refused else "verdict.mismatch.approved")


def worked_out(schema: Schema, field: Field) -> Text:
    parts = [schema.fields[column].label for column in schema.parts([schema.column(field.name)])]
    return Text("verdict.worked-out", parts=parts)


def value(schema: Schema, name: str, given: Value, beside: Value = None) -> str:
    """A value as it reads inside a sentence."""
    shown = schema[name].show(given, beside)
    if schema[name].levels and given is not None:
        return Text("verdict.level", level=shown)
    return shown


def values(schema: Schema, given: Mapping[str, Value]) -> Text:
    each = [Text("verdict.value", label=schema[name].label, value=value(schema, name, v)) for name, v in given.items()]
    return Text("verdict.list", items=each)


def changes(schema: Schema, before: Mapping[str, Value], after: Mapping[str, Value]) -> Text:
    def change(name: str, old: Value, new: Value) -> Text:
        shown = {"old": value(schema, name, old, new), "new": value(schema, name, new, old)}
        return Text("verdict.change", label=schema[name].label, **shown)

    return Text("verdict.list", items=[change(name, before.get(name), new) for name, new in after.items()])


def force(finding: Finding, verdict: Verdict) -> Text:
    return Text(f"verdict.standing.{verdict.force_of(finding)}")


def shared(finding: Finding, verdict: Verdict) -> str:
    """A finding that everyone gets means nothing, so each says how common it is."""
    if (share := finding.shared_by) is None:
        return ""
    how: Literal["few", "values", "evidence", "too"] = "too"
    if share.too_few:
        how = "few"
    elif finding.ground == "correction":
        how = "values"
    elif finding.ground == "overruling":
        how = "evidence"
    group = "approved" if verdict.approved else "refused"
    return Text(f"verdict.shared.{group}.{how}", n=share.hits, trials=share.trials)


def ground_name(finding: Finding) -> Text:
    return Text(f"verdict.ground.{finding.ground}")


def what_it_shows(finding: Finding) -> list[str]:
    """A finding that rests on a rule gives that condition first, and ends with what it cannot do."""
    if finding.level.overturns:
        return [finding.summary, finding.assumption]
    return [finding.assumption, finding.summary, Text("verdict.cannot-overturn")]


def in_full(finding: Finding, verdict: Verdict) -> Text:
    parts = [*what_it_shows(finding), shared(finding, verdict)]
    return Text("verdict.finding", ground=ground_name(finding), rank=force(finding, verdict), parts=parts)


def also_weighed(verdict: Verdict) -> list[str]:
    missing = [Text("verdict.not-checked", name=name) for name in verdict.missing]
    return [*filter(None, [verdict.close_call]), *verdict.notes, *missing]


def typical(typicality: float) -> Text:
    percent = round(100 * typicality)
    if percent >= 20:
        return Text("verdict.typicality.typical")
    if percent >= 5:
        return Text("verdict.typicality.unusual")
    return Text("verdict.typicality.rare")


def protected_flip(schema: Schema, before: Mapping[str, Value], after: Mapping[str, Value]) -> Text:
    return Text("verdict.protected-flip", changes=changes(schema, before, after))


def contradiction(schema: Schema, name: str, up: Mapping[str, Value], down: Mapping[str, Value]) -> Text:
    field = schema[name]
    moves = {"up": values(schema, up), "down": values(schema, down)}
    return Text("verdict.both-ways", label=field.label, more=field.more, less=field.less, **moves)
