"""The grounds against a decision. Each is one module, and is listed here."""

from collections.abc import Iterable, Mapping
from functools import reduce
from operator import or_
from typing import Annotated, Any, TypeAlias

import pydantic

from contest_core.judging.grounds import continuity, correction, monotonicity, multiplicity, overruling, reason
from contest_core.judging.grounds.claim import Claim, Claims, RuleClaim
from contest_core.judging.rules import Rule
from contest_core.schema import Value

#: In the order in which they are tested.
GROUNDS = {
    module.GROUND.name: module.GROUND
    for module in (overruling, correction, multiplicity, continuity, reason, monotonicity)
}


def _schema(_: object, handler: pydantic.GetCoreSchemaHandler) -> Any:
    kinds = reduce(or_, dict.fromkeys(kind for ground in GROUNDS.values() for kind in ground.claims))
    each: Any = Annotated[kinds, pydantic.Discriminator("kind")]
    return handler.generate_schema(Annotated[tuple[each, ...], pydantic.AfterValidator(Claims)])


StoredClaims: TypeAlias = Annotated[Claims, pydantic.GetPydanticSchema(_schema)]


def claims_of(
    rules: Iterable[Rule] = (),
    corrections: Mapping[str, Value] | None = None,
    evidence: Mapping[str, Value] | None = None,
    other_evidence: Iterable[str] = (),
) -> Claims:
    return Claims(
        [
            *(correction.Correction(field=name, value=value) for name, value in (corrections or {}).items()),
            *(overruling.Evidence(field=name, value=value) for name, value in (evidence or {}).items()),
            *(overruling.OtherEvidence(claimed=text) for text in other_evidence),
            *(RuleClaim(rule=rule) for rule in rules),
        ]
    )
