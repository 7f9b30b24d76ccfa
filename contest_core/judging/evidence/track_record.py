"""How the deployed model and its rivals do on test rows, and whether dissent means anything there."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Literal

import numpy as np

from contest_core.intervals import Share
from contest_core.models import Decision, Outcome, approves
from contest_core.schema import Array, Flags
from contest_core.wording import Text

#: Each band, with the share of rivals at which it starts.
_DISSENT_BANDS: dict[Literal["few", "some", "many", "most"], float] = {
    "few": 0.0,
    "some": 0.05,
    "many": 0.2,
    "most": np.nextafter(0.5, 1),
}


@dataclass(frozen=True)
class ScoreRange:
    """Test applicants with similar scores, and how many of them repaid."""

    low: float
    high: float
    mean_score: float
    repaid: Share


def auc(scores: Array, repaid: Flags) -> float:
    """The chance that someone who repaid outscores someone who did not; ties count half."""
    bad = np.sort(scores[~repaid])
    below = np.searchsorted(bad, scores[repaid], "left") + np.searchsorted(bad, scores[repaid], "right")
    return float(below.mean() / (2 * len(bad)))


def auc_margin(a: float, repaid: Flags) -> float:
    """Half the 95% interval of an AUC (Hanley and McNeil, 1982)."""
    good = repaid.sum()
    bad = (~repaid).sum()
    spread = a * (1 - a) + (good - 1) * (a / (2 - a) - a**2) + (bad - 1) * (2 * a**2 / (1 + a) - a**2)
    return float(1.96 * np.sqrt(spread / (good * bad)))


def _placements(scores: Array, repaid: Flags) -> tuple[Array, Array]:
    """For each repayer, the share of the others below them; and for each other, the share of repayers above."""

    def beaten(own: Array, others: Array) -> Array:
        return (np.searchsorted(others, own, "left") + np.searchsorted(others, own, "right")) / (2 * len(others))

    return beaten(scores[repaid], np.sort(scores[~repaid])), 1 - beaten(scores[~repaid], np.sort(scores[repaid]))


def auc_gap(scores: Array, others: Array, repaid: Flags) -> tuple[float, float, float]:
    """The AUC of `scores` less the mean AUC of the rows of `others`, with its 95% interval (DeLong et al., 1988)."""
    theirs = [np.mean(part, axis=0) for part in zip(*(_placements(row, repaid) for row in others), strict=True)]
    good, bad = (own - other for own, other in zip(_placements(scores, repaid), theirs, strict=True))
    margin = 1.96 * np.sqrt(good.var(ddof=1) / len(good) + bad.var(ddof=1) / len(bad))
    return float(good.mean()), float(good.mean() - margin), float(good.mean() + margin)


def calibration(scores: Array, repaid: Flags, bands: int = 5) -> list[ScoreRange]:
    edges = np.linspace(0, 1, bands + 1)
    places = np.searchsorted(edges[1:-1], scores)
    return [
        ScoreRange(float(low), float(high), float(scores[inside].mean()), _share(repaid[inside]))
        for place, (low, high) in enumerate(pairwise(edges))
        if (inside := places == place).any()
    ]


def _share(flags: Flags) -> Share:
    return Share(int(flags.sum()), len(flags))


@dataclass(frozen=True, eq=False)
class TrackRecord:
    deployed: Array
    #: One row for each rival.
    rivals: Array
    repaid: Flags

    @cached_property
    def deployed_auc(self) -> float:
        return auc(self.deployed, self.repaid)

    @cached_property
    def skill_gap(self) -> tuple[float, float, float]:
        return auc_gap(self.deployed, self.rivals, self.repaid)

    @cached_property
    def rival_aucs(self) -> Array:
        return np.array([auc(scores, self.repaid) for scores in self.rivals])

    def accuracies(self, threshold: float) -> tuple[float, Array]:
        """Of the deployed model, and of each rival."""
        right = approves(np.vstack([self.deployed, self.rivals]), threshold) == self.repaid
        return float(right[0].mean()), right[1:].mean(axis=1)

    def dissent(self, decisions: Sequence[Decision]) -> tuple[Flags, Array]:
        """The test rows that the score refuses, and for each the share of rivals that would approve it.

        A referral is no refusal, and no rival lifts a rule.
        """
        refused = np.array([decision.outcome is Outcome.REFUSED and not decision.rules for decision in decisions])
        return refused, approves(self.rivals[:, refused], decisions[0].threshold).mean(axis=0)

    def refusals_by_dissent(self, decisions: Sequence[Decision]) -> dict[Text, Share]:
        """Of those rows, how many repaid, by that share."""
        refused, dissent = self.dissent(decisions)
        places = np.searchsorted(list(_DISSENT_BANDS.values()), dissent, side="right") - 1
        shares = (_share(self.repaid[refused][places == place]) for place in range(len(_DISSENT_BANDS)))
        return dict(zip([Text(f"grounds.dissent.{band}") for band in _DISSENT_BANDS], shares, strict=True))
