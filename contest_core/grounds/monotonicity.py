"""The wrong direction (Theorem 2): a LIME weight, or the field's own curve, against the expected direction."""

from dataclasses import asdict, dataclass, replace

import numpy as np

from contest_core.explainers.curve import Curve, sweep
from contest_core.explainers.explanations import Explanations
from contest_core.explainers.lime import Surrogate, Weight
from contest_core.explainers.subject import Subject
from contest_core.grounds.claim import RuleClaim
from contest_core.grounds.ground import Ground, from_rule
from contest_core.models import approves
from contest_core.rules import Monotonicity
from contest_core.schema import Schema
from contest_core.verdict import Finding, Rung, phrases
from contest_core.wording import Text

#: Forests wiggle everywhere, so a smaller reversal counts only if it flips the decision.
LEAST_REVERSAL = 0.05


@dataclass(frozen=True)
class Reversal:
    """Two nearby values in the wrong order. By the rule, `better` should score at least as high as `worse`."""

    better: float
    worse: float
    better_score: float
    worse_score: float
    flips: bool

    @property
    def size(self) -> float:
        return self.worse_score - self.better_score


@dataclass(frozen=True)
class MonotonicityCheck:
    rule: Monotonicity
    #: None where the model does not use the field, or its value is blank.
    curve: Curve | None = None
    reversal: Reversal | None = None
    weight: Weight | None = None
    surrogate_error: float | None = None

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


def check_monotonicity(
    rule: Monotonicity, curve: Curve, surrogate: Surrogate | None, threshold: float
) -> MonotonicityCheck:
    reversal = find_reversal(curve, rule.sign, threshold)
    if surrogate is None:
        return MonotonicityCheck(rule, curve, reversal)
    return MonotonicityCheck(rule, curve, reversal, surrogate.weights[rule.field], surrogate.mean_squared_error)


def find_reversal(curve: Curve, sign: int, threshold: float) -> Reversal | None:
    """The largest reversal in the neighbourhood, and one that flips the decision if there is one."""
    values, scores = curve.values[curve.near][::sign], curve.scores[curve.near][::sign]
    highest = np.maximum.accumulate(scores)  # among the values that are no better
    drop = highest - scores
    flips = approves(highest, threshold) & ~approves(scores, threshold)
    counted = flips if flips.any() else drop >= LEAST_REVERSAL - 1e-12
    if not counted.any():
        return None
    better = int(np.where(counted, drop, 0).argmax())
    worse = np.flatnonzero(scores[:better] == highest[better])[-1]
    return Reversal(
        float(values[better]), float(values[worse]), float(scores[better]), float(scores[worse]), bool(flips.any())
    )


def check(person: Explanations, rule: Monotonicity) -> MonotonicityCheck:
    subject, column = person.subject, person.subject.schema.column(rule.field)
    if column not in subject.columns or np.isnan(subject.numbers[column]):
        return MonotonicityCheck(rule)
    curve = sweep(subject, rule.field, person.options.neighbourhood)
    if rule.level is not None:
        curve = replace(curve, near=np.isin(curve.values, subject.space.seen[column]))
        return MonotonicityCheck(rule, curve, _against_level(subject, rule, curve))
    return check_monotonicity(rule, curve, None if person.exact_only else person.surrogate, person.options.threshold)


def _against_level(subject: Subject, rule: Monotonicity, curve: Curve) -> Reversal | None:
    """One of the two levels compared is the person's own."""
    level, own = (
        int(subject.schema[rule.field].encode(rule.level)),
        int(subject.point[subject.schema.column(rule.field)]),
    )
    others = np.flatnonzero(curve.near) if own == level else [own]
    pair = [max(others, key=lambda other: rule.sign * curve.scores[other], default=level), level]
    both = Curve(rule.field, curve.values[pair], curve.scores[pair], np.ones(2, dtype=bool))
    return find_reversal(both, rule.sign, subject.decision.threshold)


def _finding(schema: Schema, subject: Subject, found: MonotonicityCheck) -> Finding:
    field, decision = schema[found.rule.field], subject.decision
    numbers: dict[str, object] = {"field": field.name, "by_lime": found.by_lime, "reversal": None}
    if found.weight:
        numbers |= {"weight": found.weight.weight, "term_variance": found.weight.term_variance}
        numbers |= {"mean_squared_error": found.surrogate_error}
    summary = Text(f"grounds.slope.{found.rule.more}", label=field.label, more=field.more)
    if reversal := found.reversal:
        worse, better = field.decode(reversal.worse), field.decode(reversal.better)
        numbers["reversal"] = asdict(reversal) | {"worse": worse, "better": better}
        summary = Text(
            "grounds.reversal",
            label=field.label,
            worse=phrases.value(schema, field.name, worse, better),
            worse_score=phrases.score_of(decision, reversal.worse_score),
            better=phrases.value(schema, field.name, better, worse),
            better_score=phrases.score_of(decision, reversal.better_score),
        )
    return from_rule(schema, found.rule, Rung.SOMEWHERE_INACCURATE, summary, numbers)


GROUND = Ground("monotonicity", claims=(RuleClaim,), check=check, finding=_finding)
