"""The test borrowers with the same decision, for saying how many of them get a finding too."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import lru_cache

import numpy as np

from contest_core.explainers.explanations import Explanations
from contest_core.explainers.options import Options
from contest_core.explainers.subject import Subject
from contest_core.intervals import Share
from contest_core.judging.evidence.multiplicity import Vote
from contest_core.judging.evidence.other_models import OtherModels

#: The test rows are in random order, so the first ones are a fair sample.
MOST = 100
_MOST_COUNTS = 256


class Peers:
    def __init__(self, others: OtherModels, options: Options, approved: bool) -> None:
        self._others = others
        self.model = others.deciding(options.threshold)
        self._places = np.flatnonzero(others.test_approvals(options.threshold) == approved)[:MOST]
        self.rows = others.test.rows[self._places]
        subjects = Subject.several(self.model, others.space, self.rows)
        self._people = [Explanations(subject, options, only_counted=True) for subject in subjects]
        self._counts: dict[Hashable, Share] = {}

    @staticmethod
    def among(flags: Iterable[object]) -> Share:
        found = [bool(flag) for flag in flags]
        return Share(sum(found), len(found))

    def share(self, key: Hashable, test: Callable[[Explanations], object]) -> Share:
        """Those who pass a slow test, which `key` names."""
        if (known := self._counts.get(key)) is None:
            if len(self._counts) >= _MOST_COUNTS:
                self._counts = {}
            known = self._counts[key] = self.among(map(test, self._people))
        return known

    def votes(self) -> Iterator[Vote]:
        scores = self._others.track_record.rivals[:, self._places].T
        decisions = (person.subject.decision for person in self._people)
        return (Vote(own, (), made, ruled=bool(made.rules)) for own, made in zip(scores, decisions, strict=True))


def peers_of(others: OtherModels, options: Options, approved: bool) -> Peers:
    """Peers hold test rows only, so all visitors can share them. Their anchors are the built-in engine's."""
    shared = options.model_copy(update={"limits": {}, "max_changes": 1, "anchors": "builtin"})
    return _cached(others, shared.model_dump_json(), approved)


@lru_cache(maxsize=32)
def _cached(others: OtherModels, options: str, approved: bool) -> Peers:
    return Peers(others, Options.model_validate_json(options), approved)
