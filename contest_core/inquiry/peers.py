"""How many test borrowers with the same decision get a finding too."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

import numpy as np

from contest_core.evidence.corrections import with_values
from contest_core.evidence.multiplicity import Vote
from contest_core.explainers.subject import Subject
from contest_core.inquiry.explanations import Explanations
from contest_core.inquiry.request import Options
from contest_core.intervals import Share
from contest_core.models import DecisionModel, approves
from contest_core.rules import ReasonRule, Rule
from contest_core.schema import Value, all_hold
from contest_core.workspace.deployment import Deployment

#: The test rows are in random order, so the first ones are a fair sample.
MOST = 100


def _share(flags: Iterable[object]) -> Share:
    found = [bool(flag) for flag in flags]
    return Share(sum(found), len(found))


class Peers:
    def __init__(self, deployment: Deployment, options: Options, approved: bool) -> None:
        self._deployment, self._approved = deployment, approved
        self._model = DecisionModel(deployment.model, options.threshold)
        self._places = np.flatnonzero(approves(deployment.test_scores, options.threshold) == approved)[:MOST]
        self._rows = deployment.test.rows[self._places]
        subjects = [Subject(self._model, deployment.space, row) for row in self._rows]
        self._people = [Explanations(subject, options, check_stability=False) for subject in subjects]
        self.conflict = lru_cache(maxsize=256)(self._conflict)
        self._overruled = lru_cache(maxsize=64)(self._count_overruled)

    def _conflict(self, rule: Rule) -> Share:
        return _share(person.conflict(rule) for person in self._people)

    def outvoted(self, level: float) -> Share:
        scores = self._deployment.track_record.rivals[:, self._places].T
        votes = (Vote(own, (), person.subject.decision) for own, person in zip(scores, self._people, strict=True))
        return _share(vote.dissent.low > level for vote in votes)

    def flipped_by(self, corrections: Mapping[str, Value]) -> Share:
        rows = with_values(self._deployment.schema, self._rows, corrections)
        return _share(self._model.approves(rows) != self._approved)

    def overruled_by(self, evidence: Mapping[str, Value]) -> Share:
        return self._overruled(tuple(evidence.items()))

    def _count_overruled(self, evidence: tuple[tuple[str, Value], ...]) -> Share:
        measure = self._deployment.retrained.measure
        return _share(measure(p.subject.point, dict(evidence), p.subject.decision).overrules for p in self._people)

    def meeting(self, rule: ReasonRule) -> Share:
        return _share(all_hold(rule.conditions, self._deployment.schema, self._rows))


def peers_of(deployment: Deployment, options: Options, approved: bool) -> Peers:
    """Peers hold test rows only, so all visitors can share them. Their anchors are the built-in engine's."""
    shared = options.model_copy(update={"limits": {}, "max_changes": 1, "anchors": "builtin"})
    return _cached(deployment, shared.model_dump_json(), approved)


@lru_cache(maxsize=32)
def _cached(deployment: Deployment, options: str, approved: bool) -> Peers:
    return Peers(deployment, Options.model_validate_json(options), approved)
