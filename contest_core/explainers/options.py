"""How one person's decision is made and explained."""

import pydantic

from contest_core.explainers.anchors import Engine, SamplerName
from contest_core.explainers.counterfactual import Limit
from contest_core.explainers.sampling import Neighbourhood
from contest_core.schema import Frozen


class Options(Frozen):
    threshold: float = pydantic.Field(default=0.5, ge=0, le=1)
    max_changes: int = pydantic.Field(default=3, ge=1, le=100)
    limits: dict[str, Limit] = {}
    sampler: SamplerName = "local"
    anchors: Engine = "builtin"
    seed: int = pydantic.Field(default=0, ge=0)
    neighbourhood: Neighbourhood = Neighbourhood()
