"""The wrong direction (Theorem 2): a LIME weight, or the field's own curve, against the expected direction."""

from dataclasses import asdict, dataclass, replace

import numpy as np

from contest_core.explainers.counterfactual import Search
from contest_core.explainers.curve import Curve, sweep
from contest_core.explainers.explanations import Explanations
from contest_core.explainers.lime import Weight
from contest_core.explainers.subject import Subject
from contest_core.judging.grounds import reversals
from contest_core.judging.grounds.claim import RuleClaim
from contest_core.judging.grounds.ground import Ground, RuleTest, from_rule
from contest_core.judging.grounds.reversals import ANY_REVERSAL, LEAST_REVERSAL, Reversal
from contest_core.judging.rules import Monotonicity, RuleResult, Unbroken
from contest_core.judging.verdict import Finding, Rung, phrases
from contest_core.models import Decision
from contest_core.schema import Schema
from contest_core.wording import Text

_NEIGHBOURS = 400


@dataclass(frozen=True)
class MonotonicityCheck:
    rule: Monotonicity
    #: None where the model does not use the field, or its value is blank.
    curve: Curve | None = None
    #: With all else as in the person's record. Where there is a `flip`, it is that one.
    reversal: Reversal | None = None
    #: The search for a value that gets the other decision against the rule.
    flip: Search = Search((), "stopped")  # noqa: RUF009
    weight: Weight | None = None
    surrogate_error: float | None = None
    #: Where LIME alone finds the conflict: the worst pair of records in the neighbourhood.
    example: Reversal | None = None

    @property
    def wrong_sign(self) -> bool:
        """On its own, only a hint."""
        return self.weight is not None and self.weight.weight * self.rule.sign < 0

    @property
    def by_lime(self) -> bool:
        if self.weight is None or self.surrogate_error is None:
            return False
        return self.wrong_sign and self.surrogate_error < self.weight.term_variance

    @property
    def conflict(self) -> bool:
        return self.by_lime or self.reversal is not None


def check(person: Explanations, rule: Monotonicity) -> MonotonicityCheck:
    return person.once(rule, lambda: _check(person, rule))


def _check(person: Explanations, rule: Monotonicity) -> MonotonicityCheck:
    """Beyond the theorem: a value that gets the other decision against the rule is a conflict, however far it is."""
    found = _on_curve(person, rule)
    if found.curve is None:
        return found
    flip = reversals.wrong_way_flip(person.subject, rule)
    found = replace(found, flip=flip)
    if flip.found:
        found = replace(found, reversal=reversals.of_flip(person.subject, rule, flip.found[0]))
    return found if found.conflict and person.only_counted else _with_lime(person, found)


def check_nearby(person: Explanations, rule: Monotonicity) -> MonotonicityCheck:
    return _with_lime(person, _on_curve(person, rule))


def _on_curve(person: Explanations, rule: Monotonicity) -> MonotonicityCheck:
    subject = person.subject
    column = subject.schema.column(rule.field)
    if column not in subject.columns or np.isnan(subject.numbers[column]):
        return MonotonicityCheck(rule)
    curve = sweep(subject, rule.field, person.options.neighbourhood)
    if rule.level is not None:
        curve = replace(curve, near=np.isin(curve.values, subject.space.seen[column]))
    return MonotonicityCheck(rule, curve, reversals.on_curve(subject, rule, curve))


def _with_lime(person: Explanations, found: MonotonicityCheck) -> MonotonicityCheck:
    rule = found.rule
    if found.curve is None or rule.level is not None or person.exact_only:
        return found
    surrogate = person.surrogate
    found = replace(found, weight=surrogate.weights[rule.field], surrogate_error=surrogate.mean_squared_error)
    if found.by_lime and not found.reversal:
        neighbours = person.nearby().draw(_NEIGHBOURS, person.rng("example"))
        example, _ = reversals.among(person.subject, rule, neighbours, neighbours)
        return replace(found, example=example)
    return found


def _unbroken(schema: Schema, person: Explanations, rule: Monotonicity, _: object) -> Unbroken:
    subject = person.subject
    found = check(person, rule)
    if schema.column(rule.field) not in subject.columns:
        return Unbroken(RuleResult.NO_CONFLICT, Text("explanations.entry-unused"))
    if found.curve is None:
        return Unbroken(RuleResult.UNSETTLED, Text("explanations.entry-blank"))
    whole = found.curve
    if not rule.level:
        whole = replace(whole, near=np.ones(len(whole.values), dtype=bool))
    if reversal := reversals.on_curve(subject, rule, whole, ANY_REVERSAL):
        pair = _in_words(schema, rule, subject.decision, reversal)
        return Unbroken(RuleResult.UNSETTLED, Text("explanations.weak-reversal", pair=pair))
    if person.exact_only or found.flip.outcome == "stopped":
        return Unbroken(RuleResult.UNSETTLED, Text("explanations.not-every-value"))
    leans = reversals.leans_against(subject, rule, person.rng("leaning"))
    if leans or _weight_opposes(person, rule):
        return Unbroken(RuleResult.UNSETTLED, Text("explanations.weak-wrong-sign"))
    return Unbroken(RuleResult.NO_CONFLICT, Text("explanations.no-reversal"))


def _weight_opposes(person: Explanations, rule: Monotonicity) -> bool:
    """A field without an order has its weight for the person's own level."""
    field = person.subject.schema[rule.field]
    own = field.decode(person.subject.point[person.subject.schema.column(rule.field)])
    comparable = rule.level is None or (not field.has_order and rule.level == own)
    weight = person.surrogate.weights[rule.field]
    return comparable and weight.weight * rule.sign < 0 and not weight.low <= 0 <= weight.high


def _broken_by(schema: Schema, rule: Monotonicity, first: Subject, second: Subject) -> str:
    column = schema.column(rule.field)
    before = schema.decode(first.point)
    after = schema.decode(second.point)
    if [at for at in first.columns if before[schema.names[at]] != after[schema.names[at]]] != [column]:
        return ""
    if not (rank := reversals.order(first, rule, first.point[column], second.point[column])):
        return ""
    better, worse = (first, second) if rank > 0 else (second, first)
    flips = worse.decision.approved and not better.decision.approved
    scores = better.decision.probability_good, worse.decision.probability_good
    reversal = Reversal(better.point[column], worse.point[column], *scores, flips)
    if flips:
        return _flip_in_words(schema, rule, reversal)
    if reversal.size >= LEAST_REVERSAL:
        return _in_words(schema, rule, first.decision, reversal)
    return ""


def _values(schema: Schema, rule: Monotonicity, reversal: Reversal) -> dict[str, str]:
    field = schema[rule.field]
    worse = field.decode(reversal.worse)
    better = field.decode(reversal.better)
    return {
        "label": field.label,
        "worse": phrases.value(schema, field.name, worse, better),
        "better": phrases.value(schema, field.name, better, worse),
    }


def _scores(decision: Decision, reversal: Reversal) -> dict[str, str]:
    worse, better = phrases.two_scores(decision, reversal.worse_score, reversal.better_score)
    return {"worse_score": worse, "better_score": better}


def _in_words(schema: Schema, rule: Monotonicity, decision: Decision, reversal: Reversal) -> str:
    return Text("grounds.reversal", **_values(schema, rule, reversal), **_scores(decision, reversal))


def _flip_in_words(schema: Schema, rule: Monotonicity, reversal: Reversal) -> str:
    return Text("grounds.wrong-way-flip", **_values(schema, rule, reversal))


def _finding(schema: Schema, subject: Subject, found: MonotonicityCheck) -> Finding:
    rule = found.rule
    field = schema[rule.field]
    numbers: dict[str, object] = {"field": field.name, "by_lime": found.by_lime, "reversal": None}
    if found.weight:
        numbers |= {"weight": found.weight.weight, "term_variance": found.weight.term_variance}
        numbers |= {"mean_squared_error": found.surrogate_error}
    if reversal := found.reversal:
        values = {"worse": field.decode(reversal.worse), "better": field.decode(reversal.better)}
        numbers["reversal"] = asdict(reversal) | values
        if found.flip.found:
            return from_rule(schema, rule, Rung.SOMEWHERE_CONTESTABLE, _flip_in_words(schema, rule, reversal), numbers)
        summary = _in_words(schema, rule, subject.decision, reversal)
    else:
        summary = Text(f"grounds.slope.{rule.more}", label=field.label, more=field.more)
    if example := found.example:
        pair = Text("grounds.slope-example", **_values(schema, rule, example), **_scores(subject.decision, example))
        summary = phrases.sentences(summary, pair)
    return from_rule(schema, rule, Rung.SOMEWHERE_INACCURATE, summary, numbers)


_TEST = RuleTest(lambda person, rule, _: check(person, rule), _finding, _unbroken, _broken_by)
GROUND = Ground("monotonicity", claims=(RuleClaim,), rule_test=_TEST)
