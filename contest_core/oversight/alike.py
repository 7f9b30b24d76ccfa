"""Who else was refused in the way that a dispute has shown, and never complained."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress, islice
from typing import NamedTuple

import numpy as np
import sqlalchemy as sa

from contest_core.cases import Snapshot
from contest_core.desk.acting import READERS, Desk, allowed
from contest_core.desk.casework import records
from contest_core.desk.decisions.stored_decisions import Decided
from contest_core.inquiry.account import Account
from contest_core.judging.evidence.corrections import Corrected
from contest_core.judging.grounds import Claim, claims_of
from contest_core.judging.grounds.inquiry import Inquiry
from contest_core.judging.rules import Rule
from contest_core.models import Outcome
from contest_core.schema import Applicant, Array, Value
from contest_core.store.tables import cases, in_force
from contest_core.workspace.deployment import Deployment

#: A rule is tested person by person, so only on this many.
MOST_FOR_A_RULE = 200


@allowed(*READERS)
def settled(desk: Desk, most: int = 50) -> list[tuple[str, Claim]]:
    """The corrections and rules that were accepted in the latest decided cases, each with its reference."""
    query = sa.select(cases.c.reference).where(cases.c.outcome.is_not(None), cases.c.data.is_not(None))
    with desk.database.reading() as connection:
        references = connection.scalars(query.order_by(cases.c.number.desc()).limit(most)).all()
        decided = [records.load(desk, connection, reference)[0] for reference in references]
    return [
        (case.reference, c) for case in decided for c in case.answered("accepted") if c.kind in ("correction", "rule")
    ]


class Alike(NamedTuple):
    applications: list[str]
    #: The number of refusals by the same model among which they were sought.
    among: int
    #: How many more there are, on which a rule was not tested.
    untested: int = 0


@allowed(*READERS)
def others(desk: Desk, reference: str, key: str) -> Alike:
    """For a rule, the model breaks it for them too. For a correction, the same error would be a ground of theirs."""
    case = records.read(desk, reference)
    frozen = case.snapshot
    claim = next(claim for claim in case.claims if claim.key == key)
    deployment = desk.workspace.decider(frozen.model_name, frozen.decision.model)
    query = sa.select(in_force.c.data).where(~sa.exists().where(cases.c.owner == in_force.c.key))
    with desk.database.reading() as connection:
        stored = map(Decided.model_validate_json, connection.scalars(query.order_by(in_force.c.application)))
        same = (decided for decided in stored if _refused_by_the_same(decided, frozen))
        silent = list(islice(same, MOST_FOR_A_RULE if claim.rule else None))
        untested = sum(1 for _ in same)
    if not silent:
        return Alike([], 0)
    if claim.rule:
        alike = [_breaks(deployment, frozen, claim.rule, decided) for decided in silent]
    else:
        rows = np.array([deployment.schema.encode(decided.record) for decided in silent])
        alike = with_the_same_error(deployment, claim.field, frozen.record.get(claim.field), claim.value, silent, rows)
    return Alike([decided.application for decided in compress(silent, alike)], len(silent), untested)


def _refused_by_the_same(decided: Decided, frozen: Snapshot) -> bool:
    """A refusal against the model's approval has another cause."""
    if (decided.model_name, decided.decision.threshold) != (frozen.model_name, frozen.decision.threshold):
        return False
    return decided.outcome == Outcome.REFUSED and not decided.decision.approved


def _breaks(deployment: Deployment, frozen: Snapshot, rule: Rule, decided: Decided) -> bool:
    applicant = Applicant(decided.record, decided.application)
    options = frozen.options.model_copy(update={"anchors": "builtin"})
    inquiry = Inquiry(deployment, frozen.settings, applicant, claims_of([rule]), options, recorded=decided.approved)
    inquiry.explanations = replace(inquiry.explanations, only_counted=True)
    return rule in Account(inquiry).broken_rules


def with_the_same_error(
    deployment: Deployment, name: str, recorded: Value, claimed: Value, silent: Sequence[Decided], rows: Array
) -> list[bool]:
    """Whether each of these refusals at one threshold, whose records are `rows`, would have grounds with this error.

    They have the same recorded value. For a number that is rarely shared, theirs is off by the same factor.
    """
    field = deployment.schema[name]
    column = deployment.schema.column(name)
    was = field.encode(recorded)
    true = field.encode(claimed)
    rows = rows.copy()
    rarely_shared = not field.levels and len(deployment.space.seen[column]) > 50
    if rarely_shared and field.numbers(was) * field.numbers(true) > 0:
        may_have_it = ~np.isnan(field.numbers(rows[:, column]))
        rows[:, column] *= true / was
    else:
        may_have_it = np.isclose(rows[:, column], was, equal_nan=True)
        rows[:, column] = true
    corrected = deployment.others.deciding(silent[0].decision.threshold).decisions(rows)
    return [
        bool(possible) and Corrected(decided.decision, after, (), (), all_sets_tried=False).is_ground
        for possible, decided, after in zip(may_have_it, silent, corrected, strict=True)
    ]
