"""One person's explanations, each worked out when first asked for."""

import zlib
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from contest_core.explainers import anchors, lime, sampling
from contest_core.explainers.counterfactual import Search
from contest_core.explainers.options import Options
from contest_core.explainers.reasons import Reasons, effects_of
from contest_core.explainers.subject import Subject

T = TypeVar("T")


def _stream(seed: int, purpose: str) -> np.random.Generator:
    """A stream for each purpose, so that no result depends on what was asked before."""
    return np.random.default_rng([seed, zlib.crc32(purpose.encode())])


@dataclass(eq=False)
class Explanations:
    subject: Subject
    options: Options
    #: Nobody will read these, so what no conflict depends on is left out, such as the stability of LIME's signs.
    only_counted: bool = False
    #: Whatever is found about a real decision can reach its applicant. So counts that could give away another
    #: person's record are withheld, and its reasons are those of its notice, whichever seed is chosen.
    real_decision: bool = False
    #: Test rules without sampling, so without LIME and anchors. It can miss a conflict.
    exact_only: bool = False
    #: The nearest counterfactual of all with as many changes as a twin may have, if that was searched for already.
    nearest: Search | None = None
    _known: dict[Hashable, Any] = field(default_factory=dict)

    def rng(self, purpose: str) -> np.random.Generator:
        return _stream(self.options.seed, purpose)

    def nearby(self) -> sampling.Sampler:
        return self.once(
            "nearby", lambda: sampling.local(self.subject.space, self.subject.point, self.options.neighbourhood)
        )

    def sampler(self) -> sampling.Sampler:
        if self.options.sampler == "local":
            return self.nearby()
        return sampling.population(self.subject.space)

    @cached_property
    def reasons(self) -> Reasons:
        seed = 0 if self.real_decision else self.options.seed
        return effects_of(self.subject, _stream(seed, "reasons"))

    @cached_property
    def surrogate(self) -> lime.Surrogate:
        rng = self.rng("lime")
        return lime.explain(self.subject, self.options.neighbourhood, rng, check_stability=not self.only_counted)

    @cached_property
    def anchor(self) -> anchors.Anchor:
        return anchors.find_anchor(self.subject, self.sampler(), self.rng("anchor"), engine=self.options.anchors)

    @cached_property
    def short_anchor(self) -> anchors.Anchor:
        """For reading. A rule is held against `anchor`."""
        return anchors.shortened(self.subject, self.anchor, self.sampler(), self.rng("short anchor"))

    @cached_property
    def anchor_steps(self) -> list[tuple[anchors.Agreement, float]]:
        return anchors.build_up(self.subject, self.anchor, self.sampler(), self.rng("anchor steps"))

    def once(self, key: Hashable, work: Callable[[], T]) -> T:
        """For what the grounds work out from these explanations."""
        if key not in self._known:
            self._known[key] = work()
        return self._known[key]
