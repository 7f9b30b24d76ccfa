"""What a person brings to an assessment: how to run it, and what they claim."""

from collections.abc import Mapping
from typing import Annotated

import pydantic

from contest_core.errors import InputError
from contest_core.explainers.anchors import Engine, SamplerName
from contest_core.explainers.counterfactual import Limit
from contest_core.explainers.sampling import Neighbourhood
from contest_core.rules import Rule
from contest_core.schema import Frozen, Schema, Value, parse_as, read_values
from contest_core.workspace.deployment import Deployment

MAX_TEXT = 2000
Prose = Annotated[str, pydantic.StringConstraints(max_length=MAX_TEXT)]


class Options(Frozen):
    threshold: float = pydantic.Field(default=0.5, ge=0, le=1)
    max_changes: int = pydantic.Field(default=3, ge=1, le=100)
    limits: dict[str, Limit] = {}
    sampler: SamplerName = "local"
    anchors: Engine = "builtin"
    seed: int = pydantic.Field(default=0, ge=0)
    neighbourhood: Neighbourhood = Neighbourhood()


class Claims(Frozen):
    rules: tuple[Annotated[Rule, pydantic.Discriminator("kind")], ...] = ()
    corrections: dict[str, Value] = {}
    #: Values of fields that the lender's history holds and the model is not shown.
    evidence: dict[str, Value] = {}
    #: Anything else, in the person's own words.
    other_evidence: tuple[Prose, ...] = pydantic.Field(default=(), max_length=20)
    #: Set on review: that all of the above was verified, and the officer's likelihood ratio for the other evidence.
    proven: bool = False
    judged_ratio: float | None = pydantic.Field(default=None, gt=0)

    def require_one_value_each(self, schema: Schema) -> None:
        """An older case may hold both, and its review must still open."""
        twice = [name for name, value in self.evidence.items() if self.corrections.get(name, value) != value]
        if twice and not self.proven:
            raise InputError(
                *(
                    f"{name}: your correction says {schema[name].show(self.corrections[name])!r} and your evidence "
                    f"says {schema[name].show(self.evidence[name])!r}. Only one can be true."
                    for name in twice
                )
            )


def threshold_of(deployment: Deployment, given: float | None) -> float:
    return deployment.spec.threshold if given is None else parse_as(Options, {"threshold": given}).threshold


def read_evidence(deployment: Deployment, cells: Mapping[str, object], table: str | None = None) -> dict[str, Value]:
    values = read_values(deployment.schema, cells, table=table)
    for name in values:
        if name in deployment.fields:
            raise InputError(f"{name}: this model already uses the field. If its value is wrong, give a correction.")
        if name not in deployment.spec.evidence:
            offer = ", ".join(deployment.spec.evidence) or "no field"
            raise InputError(f"{name}: this field cannot be offered as measured evidence. This model takes {offer}.")
    return values
