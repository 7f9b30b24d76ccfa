"""Findings from a person's own rules. None of them reaches the top two rungs."""

from dataclasses import asdict

from contest_core.explainers.subject import Subject
from contest_core.rules.continuity import ContinuityCheck
from contest_core.rules.monotonicity import MonotonicityCheck
from contest_core.rules.reason import ReasonCheck, TrainingCounts
from contest_core.schema import Schema
from contest_core.verdict import phrases
from contest_core.verdict.ladder import Finding, Rung

Check = ContinuityCheck | MonotonicityCheck | ReasonCheck


def conflict_finding(schema: Schema, subject: Subject, check: Check) -> Finding:
    """The finding for a check that found a conflict."""
    if isinstance(check, ContinuityCheck):
        summary, numbers = _continuity(schema, subject, check)
    elif isinstance(check, MonotonicityCheck):
        summary, numbers = _monotonicity(schema, subject, check)
    else:
        summary, numbers = _reason(subject, check)
    return Finding(
        ground=check.rule.kind,
        level=Rung.SOMEWHERE_INACCURATE if isinstance(check, MonotonicityCheck) else Rung.SOMEWHERE_CONTESTABLE,
        summary=summary,
        assumption=f"This holds only if the following rule is right. {check.rule.words(schema)}",
        numbers=numbers,
    )


def _continuity(schema: Schema, subject: Subject, check: ContinuityCheck) -> tuple[str, dict[str, object]]:
    twin = check.search.found[0]
    difference = phrases.changes(schema, schema.decode(subject.point), twin.changes)
    summary = (
        f"Someone just like you, but with {difference}, is {phrases.outcome(not subject.decision.approved)}. "
        "One of the two decisions is wrong, but this cannot show which."
    )
    return summary, {"changes": twin.changes, "distance": twin.distance, "epsilon": check.rule.epsilon}


def _monotonicity(schema: Schema, subject: Subject, check: MonotonicityCheck) -> tuple[str, dict[str, object]]:
    field, threshold = schema[check.rule.field], subject.model.threshold
    numbers: dict[str, object] = {"field": field.name, "by_lime": check.by_lime, "reversal": None}
    if check.weight:
        numbers |= {"weight": check.weight.weight, "term_variance": check.weight.term_variance}
        numbers |= {"mean_squared_error": check.surrogate_error}
    if (reversal := check.reversal) is None:
        moves = "falls" if check.rule.sign > 0 else "rises"
        return f"For people like you, the score {moves} as {field.label.lower()} gets {field.more}.", numbers
    worse, better = field.decode(reversal.worse), field.decode(reversal.better)
    summary = (
        f"With all else as in your record, {field.label.lower()} {phrases.value(schema, field.name, worse, better)} "
        f"scores {phrases.score(reversal.worse_score, threshold)}, "
        f"but {phrases.value(schema, field.name, better, worse)} "
        f"scores only {phrases.score(reversal.better_score, threshold)}. That is the wrong way round."
    )
    return summary, numbers | {"reversal": asdict(reversal) | {"worse": worse, "better": better}}


def _reason(subject: Subject, check: ReasonCheck) -> tuple[str, dict[str, object]]:
    who = f"The lender's record of you {'meets it too' if check.applies else 'does not meet it'}"
    summary = (
        f"Some people like you meet the rule, and are {phrases.outcome(subject.decision.approved)} all the same. {who}."
    )
    numbers: dict[str, object] = {"overlap": check.overlap, "delta": check.delta, "applies": check.applies}
    if counts := check.counts:
        summary += counts_in_words(counts)
        numbers["training_rows"] = asdict(counts)
    return summary, numbers


def counts_in_words(counts: TrainingCounts) -> str:
    return f" Of {counts.rule} past borrowers who met it, {counts.rule_repaid} repaid."
