"""A person's decision on a referral is read under the model that referred, whichever is active by then."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

import sqlalchemy as sa

from contest_core.datasets.applicants import People, read_people
from contest_core.datasets.lines import Line, is_filled
from contest_core.desk.acting import STAFF, Desk, allowed
from contest_core.desk.decisions import stored_decisions
from contest_core.errors import InputError
from contest_core.store import tables
from contest_core.workspace.deployment import Deployment
from contest_core.workspace.products import Groups, read_by_product


@allowed(*STAFF, "key-decisions")
def model_of(desk: Desk, application: str) -> Deployment | None:
    """None unless this application is stored as a referral."""
    with desk.database.reading() as connection:
        data = connection.scalar(sa.select(tables.in_force.c.data).filter_by(application=application))
    if not data:
        return None
    decided = stored_decisions.Decided.model_validate_json(data)
    if decided.decision.referred:
        return desk.workspace.decider(decided.model_name, decided.decision.model)
    return None


@allowed(*STAFF)
def read(
    desk: Desk, lines: list[Line], model: str | None, product: str | None, labels: str | None, skip_bad_rows: bool
) -> Groups:
    """As `read_by_product`, except for the rows that an earlier model referred."""
    earlier = Groups() if model else _referred_earlier(desk, lines, labels)
    taken = {number for _, people in earlier for number in people.lines}
    rest = [line for line in lines if line.number not in taken]
    if earlier and sum(any(map(is_filled, line.cells)) for line in rest) == 1:  # only the header is left
        return earlier
    try:
        return [*read_by_product(desk.workspace, rest, model, product, labels, skip_bad_rows), *earlier]
    except InputError as error:
        if earlier and getattr(error.problems[-1], "code", "") == "tables.no-applicants":
            return earlier
        raise


def _referred_earlier(desk: Desk, lines: list[Line], labels: str | None) -> Groups:
    """A row that does not fit its model is left to the usual reading, which names its fault."""
    groups = Groups()
    for name, applications in _referrals_of_retired_models(desk).items():
        try:
            deployment = desk.workspace.deployment(name)
            people = read_people(lines, deployment.schema, deployment.fields, labels, skip_bad_rows=True)
        except InputError:
            continue
        if people.has_ids and not applications.isdisjoint(people.ids):
            groups.append((deployment, _only(people, applications)))
    return groups


def _referrals_of_retired_models(desk: Desk) -> dict[str, set[str]]:
    """The applications by model, whether or not a person has decided them since."""
    workspace = desk.workspace
    with_band = {name for name, version in workspace.versions.items() if version.spec.policy.refer}
    retired = with_band - {workspace.active, *workspace.products.values()}
    found = defaultdict[str, set[str]](set)
    if not retired:
        return found
    for decided in stored_decisions.every(desk):
        if decided.model_name in retired and decided.decision.referred:
            found[decided.model_name].add(decided.application)
    return found


def _only(people: People, applications: Collection[str]) -> People:
    kept = [at for at, application in enumerate(people.ids) if application in applications]
    return replace(
        people,
        ids=[people.ids[at] for at in kept],
        rows=people.rows[kept],
        others={name: [cells[at] for at in kept] for name, cells in people.others.items()},
        skipped=(),
        lines=[people.lines[at] for at in kept],
    )
