"""The one definition of a decision."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from itertools import compress
from typing import Any, Literal, Protocol

import numpy as np

from contest_core.errors import InputError
from contest_core.schema import Array, Flags, Schema
from contest_core.schema.formula import Formula
from contest_core.schema.frozen import Translatable
from contest_core.schema.policy import Policy
from contest_core.wording import Label, Text


def approves(probability_good: Any, threshold: float) -> Any:
    """A loan is approved when its score is strictly above the threshold."""
    return probability_good > threshold


class Scorer(Protocol):
    @property
    def fingerprint(self) -> str: ...

    @property
    def columns(self) -> tuple[int, ...]:
        """The schema's columns that the model is shown."""

    def score(self, rows: Array) -> Array:
        """Each row's `probability_good`."""


@dataclass(frozen=True)
class FunctionModel:
    """A black box: it can be asked for scores, and nothing else."""

    function: Callable[[Array], Array]
    columns: tuple[int, ...]
    fingerprint: str = "function"

    def score(self, rows: Array) -> Array:
        return np.asarray(self.function(rows), dtype=float)


@dataclass(frozen=True)
class Points:
    """How a scorecard's points and a chance of repayment stand to each other."""

    #: The points at which repayment and default are equally likely.
    even: float
    #: Negative for a card on which more points mean more risk.
    per_log_odds: float

    @property
    def higher_is_riskier(self) -> bool:
        return self.per_log_odds < 0

    def reaches(self, points: Any, cutoff: float) -> Any:
        return points <= cutoff if self.higher_is_riskier else points >= cutoff

    def of(self, chance: Any) -> Any:
        return np.round(self.even + self.per_log_odds * np.log(chance / (1 - chance)), 7)

    def threshold(self, cutoff: float) -> float:
        """A card approves at its cut-off too, in whatever order its points are added."""
        return 1 / (1 + math.exp((self.even - cutoff + math.copysign(1e-6, self.per_log_odds)) / self.per_log_odds))

    def cutoff(self, threshold: float) -> float:
        return round(float(self.of(np.clip(threshold, 1e-15, 1 - 1e-15))), 4)


@dataclass(frozen=True)
class Fired:
    """A policy rule that refuses a record."""

    name: str
    reason: Translatable


class Outcome(StrEnum):
    APPROVED = "approved"
    #: Left to a person, who has not decided yet.
    REFERRED = "referred"
    REFUSED = "refused"


class Decider(StrEnum):
    """Who or what had the last word."""

    SCORE = "score"
    RULE = "rule"
    #: The score was in the band.
    PERSON = "person"
    #: The lender decided otherwise than its own model and policy do: a mismatch.
    LENDER = "lender"


@dataclass(frozen=True)
class Decision:
    """What the model and the policy make of one record. The lender's files may say otherwise."""

    probability_good: float
    threshold: float
    model: str
    #: Set for a scorecard, whose score is shown in points.
    scale: Points | None = None
    rules: tuple[Fired, ...] = ()
    #: From this score up to the threshold, a person decides.
    band: float | None = None

    @property
    def counts_risk(self) -> bool:
        """Whether it is made by a scorecard on which more points mean more risk."""
        return self.scale is not None and self.scale.higher_is_riskier

    @property
    def passes(self) -> bool:
        """Whether the score is enough. A rule refuses all the same."""
        return bool(approves(self.probability_good, self.threshold))

    @property
    def approved(self) -> bool:
        return self.passes and not self.rules

    @property
    def referred(self) -> bool:
        return self.band is not None and self.probability_good >= self.band and not (self.passes or self.rules)

    @property
    def outcome(self) -> Outcome:
        if self.approved:
            return Outcome.APPROVED
        if self.referred:
            return Outcome.REFERRED
        return Outcome.REFUSED

    @property
    def by_rule_alone(self) -> bool:
        """The score is enough, so no entry's effect on it is a reason for the refusal."""
        return bool(self.rules) and self.passes

    @property
    def side(self) -> Literal["approved", "refused"]:
        """For a sentence that tells approval from all else."""
        return "approved" if self.approved else "refused"

    @property
    def group(self) -> Literal["approved", "refused", "unapproved"]:
        """For a sentence about all who are on this side of approval, some of whom may be in the band."""
        if self.approved or self.band is None:
            return self.side
        return "unapproved"

    @property
    def score_side(self) -> Literal["approved", "refused"]:
        """For a sentence about the score alone."""
        return "approved" if self.passes else "refused"

    def contradicts(self, approved: bool) -> bool:
        """Whether a lender that decided so did not follow its own system. A referral leaves it free."""
        return approved != self.approved and not self.referred

    def final_outcome(self, recorded: bool | None) -> Outcome:
        """`recorded` is whether the lender's files say that it approved, or None where they do not say."""
        if recorded is None:
            return self.outcome
        return Outcome.APPROVED if recorded else Outcome.REFUSED

    def decider(self, recorded: bool | None) -> Decider:
        if self.referred:
            return Decider.PERSON
        if recorded is not None and self.contradicts(recorded):
            return Decider.LENDER
        return Decider.RULE if self.rules else Decider.SCORE


@dataclass(frozen=True)
class DecisionModel:
    """The whole decision: derived fields, then the score, the policy's rules and its band."""

    scorer: Scorer
    threshold: float = 0.5
    schema: Schema = field(default_factory=lambda: Schema(fields=()))
    policy: Policy = field(default_factory=Policy)

    def __post_init__(self) -> None:
        if not 0 <= self.threshold <= 1:
            raise InputError(Text("models.threshold-out-of-range", threshold=self.threshold))

    @cached_property
    def tests(self) -> list[Formula]:
        return [rule.test(self.schema) for rule in self.policy.refuse]

    @cached_property
    def columns(self) -> tuple[int, ...]:
        """The stated fields that the decision rests on."""
        return self.schema.parts([*self.scorer.columns, *self.policy.columns(self.schema)])

    @cached_property
    def tied(self) -> frozenset[int]:
        """Those that reach it through a formula or a rule."""
        derived = [column for column in self.scorer.columns if column in self.schema.formulas]
        return frozenset(self.schema.parts([*derived, *self.policy.columns(self.schema)]))

    @cached_property
    def divisors(self) -> frozenset[int]:
        """Those that a formula divides by. At 0 it is blank, which would slip past a rule."""
        formulas = [*self.tests, *(f for column, f in self.schema.formulas.items() if column in self.scorer.columns)]
        return frozenset(column for formula in formulas for column in formula.divisors)

    def loses_sight(self, before: Array, after: Array) -> bool:
        """Whether a change to a record blanks a derived input, or lifts a rule by blanking what that compares."""
        derived = (formula for column, formula in self.schema.formulas.items() if column in self.scorer.columns)
        if any(np.isnan(formula.of(after)) and not np.isnan(formula.of(before)) for formula in derived):
            return True
        silent = (test for test in self.tests if test.of(after) != 1)
        return any(test.compares_a_blank(after) and not test.compares_a_blank(before) for test in silent)

    def score(self, rows: Array) -> Array:
        return self.scorer.score(self.schema.derived(rows))

    def fired(self, rows: Array) -> Flags:
        """A column for each rule."""
        return np.array([test.of(rows) == 1 for test in self.tests], bool).reshape(len(self.tests), len(rows)).T

    def approves(self, rows: Array, scores: Array | None = None) -> Flags:
        """`scores` are known already, or are other models', with a row for each."""
        if scores is None:
            scores = self.score(rows)
        passes = approves(scores, self.threshold)
        if self.tests:
            return passes & ~self.fired(rows).any(axis=1)
        return passes

    def decide(self, point: Array) -> Decision:
        return self.decisions(point[None])[0]

    def decisions(self, rows: Array) -> list[Decision]:
        scale = points_of(self.scorer)
        band = None
        if self.policy.refer:
            band = self.policy.refer.start
            if scale:
                band = scale.threshold(band)
        rules = [Fired(rule.name, Label(rule.reason)) for rule in self.policy.refuse]
        return [
            Decision(score, self.threshold, self.scorer.fingerprint, scale, tuple(compress(rules, fired)), band)
            for score, fired in zip(self.score(rows).tolist(), self.fired(rows).tolist(), strict=True)
        ]


def points_of(scorer: Scorer) -> Points | None:
    return getattr(scorer, "points", None)
