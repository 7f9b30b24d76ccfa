"""Who else was refused in the way that a dispute has shown, and never complained."""

from itertools import compress, islice

import numpy as np
import sqlalchemy as sa

from contest_core.desk import records
from contest_core.desk.access import READERS, Desk, allowed
from contest_core.desk.decisions import Decided
from contest_core.explainers.explanations import Explanations
from contest_core.explainers.subject import Subject
from contest_core.grounds import Claim
from contest_core.grounds.judging import conflict
from contest_core.store.tables import cases, decisions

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


@allowed(*READERS)
def others(desk: Desk, reference: str, key: str) -> tuple[list[str], int]:
    """Their applications, and among how many refusals by the same model they were sought.

    For a correction, they have the same recorded value and would be approved with the corrected one; or, for a number
    that is rarely shared, would be approved if theirs were off by the same factor.
    """
    case = records.read(desk, reference)
    frozen, claim = case.snapshot, next(claim for claim in case.claims if claim.key == key)
    deployment = desk.workspace.decider(frozen.model_name, frozen.decision.model)
    schema, model = deployment.schema, deployment.others.deciding(frozen.decision.threshold)
    query = sa.select(decisions.c.data).where(~sa.exists().where(cases.c.owner == decisions.c.key))
    with desk.database.reading() as connection:
        stored = map(Decided.model_validate_json, connection.scalars(query.order_by(decisions.c.application)))
        same = (
            d
            for d in stored
            if (d.model_name, d.decision.threshold, d.outcome) == (frozen.model_name, model.threshold, "refused")
        )
        silent = list(islice((d for d in same if not d.decision.approved), MOST_FOR_A_RULE if claim.rule else None))
    if not silent:
        return [], 0
    rows = np.array([schema.encode(decided.record) for decided in silent])
    if claim.rule:
        people = (
            Explanations(s, frozen.options, check_stability=False)
            for s in Subject.several(model, deployment.space, rows)
        )
        alike = np.array([conflict(person, claim.rule) is not None for person in people])
    else:
        field, column = schema[claim.field], schema.column(claim.field)
        was, true = field.encode(frozen.record.get(claim.field)), field.encode(claim.value)
        alike = np.isclose(rows[:, column], was, equal_nan=True)
        if (
            not field.levels
            and len(deployment.space.seen[column]) > 50
            and field.numbers(was) * field.numbers(true) > 0
        ):
            alike = ~np.isnan(field.numbers(rows[:, column]))
            rows[:, column] *= true / was
        else:
            rows[:, column] = true
        alike &= model.approves(rows)
    return list(compress((decided.application for decided in silent), alike)), len(silent)
