"""What a refused person could change, and how well each change would hold up."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

import numpy as np

from contest_core.advice.typicality import Repayers
from contest_core.explainers.counterfactual import Counterfactual
from contest_core.explainers.subject import Subject
from contest_core.intervals import Share
from contest_core.models import Panel

#: Why a piece of advice is shown. `wait` and `offer` are the least that time alone, or other terms alone, must do.
AdviceKind = Literal["lasting", "safest", "wait", "offer", "minimum"]


class Means(StrEnum):
    """What it takes to follow a piece of advice."""

    #: Only other terms of the loan, which the lender could offer today.
    TERMS = "terms"
    TIME = "time"
    EFFORT = "effort"
    EFFORT_AND_TIME = "effort-and-time"


@dataclass(frozen=True)
class Advice:
    counterfactual: Counterfactual
    typicality: float
    rivals: Share


def weigh(subject: Subject, found: Sequence[Counterfactual], repayers: Repayers, rivals: Panel) -> list[Advice]:
    """The rivals score several records in hardly more time than one."""
    points = np.array([counterfactual.point(subject) for counterfactual in found])
    approvals = subject.model.approves(points, rivals.scores(points)).sum(axis=0)
    return [
        Advice(counterfactual, repayers.typicality(point), Share(int(count), len(rivals)))
        for counterfactual, point, count in zip(found, points, approvals, strict=True)
    ]
