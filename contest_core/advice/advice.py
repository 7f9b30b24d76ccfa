"""What a refused person could change, and how well each change would hold up."""

from collections.abc import Sequence
from dataclasses import dataclass

from contest_core.advice.typicality import Repayers
from contest_core.explainers.counterfactual import Counterfactual, Room, nearest
from contest_core.explainers.subject import Subject
from contest_core.intervals import Share
from contest_core.models import Panel
from contest_core.schema import Array, Flags

# A few rivals vote first. The rest are not asked if the few fall far short of a majority.
_FIRST_ASKED, _WORTH_ASKING = 20, 0.35


@dataclass(frozen=True)
class Advice:
    counterfactual: Counterfactual
    typicality: float
    rivals: Share

    @property
    def robust(self) -> bool:
        return self.rivals.value > 0.5


def weigh(subject: Subject, counterfactual: Counterfactual, repayers: Repayers, rivals: Panel) -> Advice:
    point = counterfactual.point(subject)
    votes = subject.model.approves(point[None], rivals.scores(point[None]))
    return Advice(counterfactual, repayers.typicality(point), Share(int(votes.sum()), len(rivals)))


def most_rivals_accept(
    subject: Subject, rooms: Sequence[Room], max_changes: int, rivals: Panel, closer_than: float
) -> Counterfactual | None:
    """The nearest advice found that the deployed model and a majority of its rivals approve."""

    def share(rows: Array, first: int | None = None) -> Array:
        return subject.model.approves(rows, rivals.scores(subject.schema.derived(rows), first)).mean(axis=0)

    def majority(rows: Array) -> Flags:
        accepted = share(rows, _FIRST_ASKED) >= _WORTH_ASKING
        accepted[accepted] = share(rows[accepted]) > 0.5
        return accepted

    found = nearest(subject, rooms, max_changes, closer_than=closer_than, also=majority).found
    return found[0] if found else None
