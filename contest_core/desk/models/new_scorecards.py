"""A scorecard that is being added: how it is read, its cut-off, and the lender's own points."""

import math
from collections.abc import Iterable
from typing import NamedTuple, cast

import numpy as np

from contest_core.datasets import Dataset
from contest_core.desk.models import policies
from contest_core.errors import InputError
from contest_core.models import CompiledModel
from contest_core.models.decision import Points
from contest_core.models.parity import differing_points
from contest_core.models.scorecards.binding import Reach, compile_card
from contest_core.models.scorecards.card import Card, CardReading
from contest_core.models.scorecards.settling import Terms
from contest_core.schema import Array
from contest_core.schema.cells import excerpt
from contest_core.schema.policy import Policy
from contest_core.wording import Text


class CheckedCard(NamedTuple):
    model: CompiledModel
    reach: Reach
    threshold: float


def read_readings(stated: str | Iterable[str] | None) -> frozenset[CardReading]:
    words = [stated] if isinstance(stated, str) else list(stated or ())
    known = [str(reading) for reading in CardReading]
    if strange := [word for word in words if word not in known]:
        raise InputError(Text("scorecards.no-such-reading", word=excerpt(strange[0]), known=known))
    return frozenset(map(CardReading, words))


def checked_card(
    card: Card,
    dataset: Dataset,
    notes: list[str],
    *,
    cutoff: float | None,
    policy: Policy,
    readings: frozenset[CardReading],
    recorded: Array | None,
) -> CheckedCard:
    if cutoff is None:
        raise InputError(Text("scorecards.cutoff-needed"))
    lines = (cutoff, policy.refer.start) if policy.refer else (cutoff,)
    ruled_out = np.zeros(len(dataset.rows), bool)
    for rule in policy.refuse:
        ruled_out |= rule.test(dataset.schema).of(dataset.rows) == 1
    terms = Terms(lines, readings, recorded, ruled_out)
    model, reach = compile_card(card, dataset.space(dataset.split[0]), dataset.rows, notes, terms)
    scale = cast(Points, model.points)
    points = scale.of(model.score(dataset.rows))
    threshold = threshold_for(scale, cutoff, points)
    policies.check_band(policy, scale.cutoff(threshold), points, higher_is_riskier=scale.higher_is_riskier)
    notes.append(check_points(points, recorded, dataset))
    return CheckedCard(model, reach, threshold)


def threshold_for(scale: Points, cutoff: float | None, points: Array) -> float:
    if cutoff is None or not math.isfinite(cutoff):
        raise InputError(Text("scorecards.cutoff-needed"))
    approved = scale.reaches(points, cutoff)
    if approved.all() or not approved.any():
        raise InputError(Text("scorecards.cutoff-outside", cutoff=cutoff, low=points.min(), high=points.max()))
    return scale.threshold(cutoff)


def check_points(ours: Array, recorded: Array | None, dataset: Dataset) -> str:
    if recorded is None:
        return Text("models.unchecked")
    column = dataset.about.scores
    compared = int(np.sum(~np.isnan(recorded)))
    if differing := differing_points(ours, recorded):
        worst = (
            Text("scorecards.differs", id=dataset.id_of(at), theirs=recorded[at], ours=ours[at]) for at in differing[:5]
        )
        raise InputError(Text("scorecards.not-reproduced", column=column, differing=len(differing), n=compared), *worst)
    return Text("scorecards.reproduced", column=column, n=compared)
