"""What stands behind a main reason: how the value compares with other people's, and how such borrowers did."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from contest_core.explainers.reasons import Reason
from contest_core.judging.grounds.inquiry import Inquiry
from contest_core.judging.grounds.reason import SMALLEST_GROUP
from contest_core.schema import Array

Comparison = Literal["more", "less"]
Likeness = Literal["same", "at-least", "at-most"]


@dataclass(frozen=True)
class PastBorrowers:
    """How often those with such a value repaid, in hundredths. Counts could be told apart, so none is kept."""

    who: Likeness
    repaid: int
    all_repaid: int
    #: Whether they did better or worse than the rest in the way that the reason counts.
    bears_it_out: bool


@dataclass(frozen=True)
class Background:
    #: Against most of the test borrowers who got the other decision. None where the value does not stand out.
    comparison: Comparison | None
    #: None where too few people are on either side.
    past: PastBorrowers | None


def background(inquiry: Inquiry, reason: Reason) -> Background:
    column = inquiry.schema.column(reason.field)
    comparison = _comparison(inquiry, column)
    return Background(comparison, _past_borrowers(inquiry, column, reason, comparison))


def _comparison(inquiry: Inquiry, column: int) -> Comparison | None:
    field = inquiry.schema.fields[column]
    others = inquiry.others
    opposite = others.test_approvals(inquiry.decision.threshold) != inquiry.decision.approved
    theirs = field.numbers(others.test.rows[opposite, column])
    own = inquiry.subject.numbers[column]
    if not field.has_order or len(theirs) < SMALLEST_GROUP:
        return None
    if np.mean(theirs < own) > 0.5:
        return "more"
    return "less" if np.mean(theirs > own) > 0.5 else None


def _is_high(known: Array, own: float) -> bool:
    return bool(len(known) and own >= np.median(known))


def _past_borrowers(
    inquiry: Inquiry, column: int, reason: Reason, comparison: Comparison | None
) -> PastBorrowers | None:
    """A value that is called low is set beside still lower ones, and a high one beside higher ones."""
    space = inquiry.subject.space
    field = inquiry.schema.fields[column]
    own = inquiry.subject.point[column]
    values = space.rows[:, column]
    who: Likeness
    if field.levels or np.isnan(field.numbers(own)):
        who = "same"
        alike = np.isnan(values) if np.isnan(own) else values == own
    elif comparison == "more" or (not comparison and _is_high(space.known[column], own)):
        who = "at-least"
        alike = field.numbers(values) >= own
    else:
        who = "at-most"
        alike = field.numbers(values) <= own
    if min(alike.sum(), (~alike).sum()) < SMALLEST_GROUP:
        return None
    repaid = round(100 * space.repaid[alike].mean())
    all_repaid = round(100 * space.repaid.mean())
    return PastBorrowers(who, repaid, all_repaid, repaid != all_repaid and (repaid > all_repaid) == reason.helps)
