"""The lender's choices that bear on a verdict."""

import pydantic

from contest_core.explainers.sampling import Neighbourhood
from contest_core.judging.rules import ReasonRule
from contest_core.schema import Frozen


class DissentLevels(Frozen):
    """What the lower end of the 95% interval of dissent must reach."""

    overturn: float = pydantic.Field(default=0.5, ge=0, le=1)
    close_call: float = pydantic.Field(default=0.2, ge=0, le=1)


class Standards(Frozen):
    """The lender's choices that bear on a verdict. A case keeps those of the day on which it was filed."""

    dissent: DissentLevels = DissentLevels()
    neighbourhood: Neighbourhood = Neighbourhood()
    #: Reason rules that the lender has adopted as its own policy.
    adopted_rules: tuple[ReasonRule, ...] = ()
