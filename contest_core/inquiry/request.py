"""Checks on what a person brings to an assessment."""

from collections.abc import Mapping
from typing import Annotated

import pydantic

from contest_core.errors import InputError, unknown
from contest_core.explainers.options import Options
from contest_core.schema import Frozen, Value, parse_as, read_values
from contest_core.wording import Text, languages
from contest_core.workspace.deployment import Deployment

MAX_TEXT = 2000
Prose = Annotated[str, pydantic.StringConstraints(max_length=MAX_TEXT)]


class _Written(Frozen):
    other_evidence: tuple[Prose, ...] = pydantic.Field(max_length=20)


def read_other_evidence(texts: object) -> tuple[str, ...]:
    return parse_as(_Written, {"other_evidence": texts}).other_evidence


def threshold_of(deployment: Deployment, given: float | None) -> float:
    return deployment.spec.threshold if given is None else parse_as(Options, {"threshold": given}).threshold


def read_evidence(deployment: Deployment, cells: Mapping[str, object], table: str | None = None) -> dict[str, Value]:
    values = read_values(deployment.schema, cells, table=table)
    offer = deployment.spec.evidence
    for name in values:
        if name in deployment.used:
            raise InputError(Text("inquiry.evidence-is-used", field=name))
        if name not in offer:
            raise InputError(
                Text("inquiry.other-evidence-only" if offer else "inquiry.no-evidence", field=name, offer=offer)
            )
    return values


def known_language(given: str | None) -> str | None:
    if given and not languages.match(given):
        raise unknown("language", given, languages.offered())
    return languages.match(given or "")
