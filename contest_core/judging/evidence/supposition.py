"""What the model, its rivals and the retrained models say if some claims are true."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from contest_core.explainers.subject import Subject
from contest_core.judging.evidence.corrections import Corrected, correct, with_values
from contest_core.judging.evidence.multiplicity import Vote
from contest_core.judging.evidence.other_models import OtherModels
from contest_core.judging.evidence.overruling import Measured
from contest_core.schema import Array, Value


@dataclass(eq=False)
class Supposition:
    others: OtherModels
    #: The person as the lender has them on record.
    recorded: Subject
    corrections: Mapping[str, Value]
    evidence: Mapping[str, Value]

    def parts(self) -> Iterator["Supposition"]:
        """Each claim alone, each kind of claim alone, and no claim."""
        parts: list[tuple[Mapping[str, Value], Mapping[str, Value]]] = [
            *(({name: value}, {}) for name, value in self.corrections.items()),
            *(({}, {name: value}) for name, value in self.evidence.items()),
            *[(self.corrections, {}), ({}, self.evidence), ({}, {})],
        ]
        for corrections, evidence in parts:
            if (corrections, evidence) != (self.corrections, self.evidence):
                yield replace(self, corrections=corrections, evidence=evidence)

    @cached_property
    def corrected(self) -> Corrected:
        return correct(self.recorded, self.corrections)

    @property
    def moves(self) -> bool:
        """Whether the model is shown another record."""
        return any(correction.used for correction in self.corrected.corrections)

    @property
    def _point(self) -> Array:
        return with_values(self.recorded.schema, self.recorded.point, self.corrections)

    @property
    def subject(self) -> Subject:
        """With the evidence filled in too."""
        point = with_values(self.recorded.schema, self._point, self.evidence)
        return Subject(self.recorded.model, self.recorded.space, point)

    @cached_property
    def vote(self) -> Vote:
        return self.others.vote(self._point, self.recorded.decision)

    @cached_property
    def measured(self) -> Measured | None:
        """A helpful correction leaves the evidence fewer refusals to reverse, which must not count against it.

        So evidence that overrules by itself stands, as long as the same models still reverse with the corrections.
        """
        if not self.evidence or self.corrected.after.rules:  # a rule refuses whatever the score
            return None
        measure = self.others.retrained.measure
        decision = self.recorded.decision
        alone = measure(self.recorded.point, self.evidence, decision)
        if not self.moves:
            return alone
        together = replace(measure(self._point, self.evidence, decision), corrected=True)
        if alone.overrules and replace(together, averaged=alone.averaged).overrules:
            return alone
        return together
