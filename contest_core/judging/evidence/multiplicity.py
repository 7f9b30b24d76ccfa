"""Theorem 4: how equally good models vote on one person."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from contest_core.intervals import Share
from contest_core.models import Decision, approves
from contest_core.schema import Array, Flags

# The middle 80% of scores count as bunched within this width, and a vote as split from this minority.
_BUNCHED = 0.15
_SPLIT = 0.05


@dataclass(frozen=True, eq=False)
class Vote:
    scores: Array
    families: tuple[str, ...]
    decision: Decision
    #: Set where the deployed model's own process is not known.
    stand_ins: bool = False
    #: Why these models are not like the deployed one, if they are not. Their vote then shows nothing.
    unlike: str = ""
    #: Whether a policy rule refuses the record that they vote on.
    ruled: bool = False

    @property
    def kind(self) -> Literal["unlike", "stand-ins", "equals"]:
        """What these models may be called."""
        if self.unlike:
            return "unlike"
        return "stand-ins" if self.stand_ins else "equals"

    @property
    def above_threshold(self) -> Flags:
        return approves(self.scores, self.decision.threshold)

    @property
    def votes(self) -> Flags:
        """The policy's rules hold for every model."""
        return self.above_threshold & (not self.ruled)

    @property
    def approval(self) -> Share:
        return Share(int(self.votes.sum()), len(self.scores))

    @property
    def mean(self) -> float:
        return float(self.scores.mean())

    @property
    def counting_mean(self) -> float | None:
        return None if self.ruled or self.unlike else self.mean

    @property
    def dissent(self) -> Share:
        """The models that decide otherwise than the deployed one."""
        yes = self.approval
        if self.decision.approved:
            return Share(yes.trials - yes.hits, yes.trials)
        return yes

    @property
    def theta(self) -> float:
        """The minority share: a lower bound on the chance that a model from this process is wrong here."""
        yes = self.approval
        return min(yes.hits, yes.trials - yes.hits) / yes.trials

    @property
    def theta_interval(self) -> tuple[float, float]:
        low = self.approval.low
        high = self.approval.high
        return min(low, 1 - high), min(high, 1 - low, 0.5)

    @property
    def middle_scores(self) -> tuple[float, float]:
        low, high = np.quantile(self.scores, [0.1, 0.9])
        return float(low), float(high)

    @property
    def spread(self) -> Literal["agreed", "bunched", "wide"]:
        low, high = self.middle_scores
        if self.theta < _SPLIT:
            return "agreed"
        return "bunched" if high - low <= _BUNCHED else "wide"

    @property
    def by_family(self) -> dict[str, Share]:
        approved = self.votes
        families = np.array(self.families)
        members = {family: approved[families == family] for family in sorted(set(self.families))}
        return {family: Share(int(votes.sum()), len(votes)) for family, votes in members.items()}
