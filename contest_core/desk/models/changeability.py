"""The lender says what can change each field, strikes relations that are mere chance, and confirms the whole."""

from dataclasses import dataclass

import numpy as np

from contest_core.advice.advice import Means
from contest_core.datasets import Dataset, Description, confirmation
from contest_core.datasets.confirmation import Movement
from contest_core.desk.acting import Desk, allowed
from contest_core.desk.models import past_loans
from contest_core.errors import InputError
from contest_core.explainers.options import Options
from contest_core.explainers.subject import Subject
from contest_core.judging.alternatives import Alternatives
from contest_core.judging.verdict import phrases
from contest_core.schema import Field
from contest_core.schema.relations import Equation, Relation
from contest_core.wording import Text
from contest_core.workspace.deployment import Deployment

_WEIGHED_ROWS = 300
_TRIED_PEOPLE = 30
_EXAMPLES = 3


@dataclass(frozen=True)
class Link:
    """A relation as the lender reviews it. `number` counts from 1."""

    number: int
    key: str
    words: Text
    fields: tuple[str, ...]
    struck: bool


@dataclass(frozen=True)
class Mark:
    field: Field
    movement: Movement
    confirmed: bool
    #: Its part of the weight of all fields in the active model. None while no model was made for this data.
    weight: float | None
    #: Whether it moves with its parts, by a formula or a relation.
    follows: bool
    links: tuple[Link, ...]


@dataclass(frozen=True)
class Preview:
    """What the marks as they stand would give some refused past borrowers."""

    refused: int
    advised: int
    examples: tuple[Text, ...]


def _active(desk: Desk) -> Deployment | None:
    """The active model, if it is one for the described data."""
    deployment = desk.workspace.deployment()
    return deployment if deployment.dataset.is_built_in == desk.workspace.described.is_built_in else None


def _relations(desk: Desk) -> dict[str, tuple[Relation, Dataset]]:
    """By key. The active model may have learned from other rows than the next will."""
    datasets = [desk.workspace.described]
    if active := _active(desk):
        datasets.append(active.dataset)
    found: dict[str, tuple[Relation, Dataset]] = {}
    for dataset in datasets:
        for relation in dataset.relations:
            found.setdefault(relation.key, (relation, dataset))
    return found


@allowed("admin")
def links(desk: Desk) -> list[Link]:
    struck = desk.workspace.described.about.struck
    return [
        Link(number, relation.key, relation.words(dataset.schema), relation.fields, relation.key in struck)
        for number, (relation, dataset) in enumerate(_relations(desk).values(), 1)
    ]


@allowed("admin")
def marks(desk: Desk) -> list[Mark]:
    """The heaviest field first."""
    described = desk.workspace.described
    active = _active(desk)
    weights = _weights(active) if active else {}
    results = {relation.result for relation in described.applied_relations() if isinstance(relation, Equation)}
    every_link = links(desk)
    found = [
        Mark(
            field=field,
            movement=confirmation.movement_of(field),
            confirmed=confirmation.is_confirmed(field),
            weight=weights.get(field.name),
            follows=bool(field.formula) or field.name in results,
            links=tuple(link for link in every_link if field.name in link.fields),
        )
        for field in described.schema.fields
    ]
    return sorted(found, key=lambda mark: -(mark.weight or 0))


def _weights(deployment: Deployment) -> dict[str, float]:
    """How far the score moves, and how often a policy rule turns, when a field takes another borrower's value."""
    model = deployment.others.deciding()
    rows = deployment.space.rows[:_WEIGHED_ROWS]
    scores = model.score(rows)
    fired = model.fired(rows)
    moves = dict.fromkeys(deployment.schema.names, 0.0)
    for column in model.columns:
        mixed = rows.copy()
        mixed[:, column] = np.roll(rows[:, column], 1)
        turned = (model.fired(mixed) != fired).any(axis=1)
        moves[deployment.schema.names[column]] = float(np.mean(np.abs(model.score(mixed) - scores) + turned))
    total = sum(moves.values()) or 1.0
    for relation in deployment.space.relations:
        if isinstance(relation, Equation):  # a part weighs through its result too
            moves[relation.first] += moves[relation.result]
            moves[relation.second] += moves[relation.result]
    return {name: min(1.0, move / total) for name, move in moves.items()}


@allowed("admin")
def preview(desk: Desk) -> Preview | None:
    """None while there is no model to ask."""
    deployment = _active(desk)
    if deployment is None:
        return None
    model = deployment.others.deciding()
    refused = deployment.test.rows[~deployment.others.test_approvals()][:_TRIED_PEOPLE]
    examples: dict[Means, list[Text]] = {}
    for subject in Subject.several(model, deployment.space, refused):
        alternatives = Alternatives(subject, deployment, deployment.starter_rules, Options(threshold=model.threshold))
        if found := alternatives.nearest_advice():
            words = phrases.changes(subject.schema, subject.schema.decode(subject.point), found.changes)
            if found.wait_months:
                words = Text("describing.preview.after-waiting", n=found.wait_months, changes=words)
            examples.setdefault(alternatives.means(found), []).append(words)
    one_of_each = [group[0] for group in examples.values()]
    rest = [words for group in examples.values() for words in group[1:]]
    return Preview(len(refused), len(one_of_each) + len(rest), tuple([*one_of_each, *rest][:_EXAMPLES]))


@allowed("admin")
def mark(desk: Desk, name: str, movement: Movement, per_year: float | None = None) -> None:
    field = desk.workspace.described.schema.stated(name)
    past_loans.change_field(desk, field.name, confirmation.marks_for(field, movement, per_year))


@allowed("admin")
def strike(desk: Desk, number_or_key: str, *, struck: bool = True) -> Link:
    """Or, with `struck` false, let the relation apply again. Either way its fields must be confirmed anew."""
    about = _own(desk)
    every_link = links(desk)
    link = next((link for link in every_link if number_or_key in (str(link.number), link.key)), None)
    if link is None:
        raise InputError(Text("describing.no-such-relation", given=number_or_key))
    if link.struck != struck:
        keys = [key for key in about.struck if key != link.key]
        if struck:
            keys.append(link.key)
        about = confirmation.lapsed(about.model_copy(update={"struck": tuple(keys)}), link.fields)
        past_loans.describe(desk, about.as_toml())
    return link


@allowed("admin")
def confirm(desk: Desk) -> list[str]:
    """Confirm the description as it stands. Gives the names of the fields that were not confirmed before."""
    about = desk.workspace.described.about
    names = [field.name for field in about.fields if not confirmation.is_confirmed(field)]
    if names:
        past_loans.describe(desk, confirmation.confirmed(about).as_toml(), "fields confirmed", ", ".join(names))
    return names


def _own(desk: Desk) -> Description:
    if desk.workspace.described.is_built_in:
        raise InputError(Text("tables.built-in-is-fixed"))
    return desk.workspace.described.about
