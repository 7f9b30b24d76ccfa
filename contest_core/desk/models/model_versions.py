"""The model versions side by side, and choosing the active one."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime
from functools import lru_cache
from itertools import compress, islice
from typing import Literal, NamedTuple

import numpy as np

from contest_core.datasets import ModelSpec, built_in
from contest_core.desk.acting import STAFF, Desk, allowed
from contest_core.desk.decisions import stored_decisions
from contest_core.errors import InputError
from contest_core.models.decision import Decision, Outcome, points_of
from contest_core.models.scorecards import steps
from contest_core.schema import Array, Flags, Value, read_values
from contest_core.schema.fields import name_key
from contest_core.store.files import write
from contest_core.wording import Text
from contest_core.workspace.deployment import HOLDOUT, TRAINING, Deployment
from contest_core.workspace.folder import WorkspaceFolder
from contest_core.workspace.panels import has_resampled_rivals

_MOST_COMPARED = 5000
Source = Literal["built-in", "fairness-review", "trained-here", "recourse-lab", "imported"]


class Listed(NamedTuple):
    name: str
    active: bool
    #: The title of its data set.
    data: str
    spec: ModelSpec
    added: date | None
    source: Source
    loads: bool
    #: Among the test rows that it approves or refuses. None if there are none, or it cannot be loaded.
    accuracy: float | None
    #: How many test rows it leaves to a person.
    referred: int
    holdout: bool
    #: Whether its rivals learned from resamples of the training rows.
    resampled: bool

    def as_data(self) -> dict[str, object]:
        return {
            **{name: getattr(self, name) for name in ("name", "active", "data", "accuracy", "holdout", "resampled")},
            "referred": self.referred,
            **{name: getattr(self.spec, name) for name in ("summary", "threshold", "cutoff", "imported", "rivals")},
            "product": self.spec.product,
            "policy": self.spec.policy.model_dump(mode="json", by_alias=True),
            "added": self.added and self.added.isoformat(),
            "source": self.source.replace("-", " "),
            "checked": self.spec.checked if self.source == "imported" else None,
        }


@allowed("admin")
def activate(desk: Desk, name: str) -> None:
    """New decisions use this model: those of its product, if it has one. Stored decisions and cases keep their own."""
    deployment = desk.workspace.deployment(name)
    if name in desk.workspace.in_memory:
        desk.workspace.active_in_memory = name
        return
    for rule in desk.workspace.settings.adopted_rules:
        try:
            rule.checked(deployment.schema)
        except InputError as error:
            raise InputError(Text("versions.rule-misfit", name=name), *error.problems) from None
    with desk.database.writing() as connection:
        desk.log(connection, "model activated", name, deployment.model.fingerprint)
        if product := deployment.spec.product:
            others = {known: n for known, n in desk.workspace.products.items() if name_key(known) != name_key(product)}
            write(desk.workspace.products_file, json.dumps(others | {product: name}).encode())
        if _is_default(desk.workspace, deployment):
            write(desk.workspace.active_file, name.encode())
    desk.workspace.active_in_memory = None


def _is_default(workspace: WorkspaceFolder, new: Deployment) -> bool:
    """A product's model leaves the default one in place, unless it is that one's successor or the lender's first."""
    old = workspace.versions.get(workspace.active)
    if not (old and old.about):
        return not (new.spec.product and new.dataset.is_built_in)
    return name_key(new.spec.product) in ("", name_key(old.spec.product))


@allowed(*STAFF)
def listing(desk: Desk) -> list[Listed]:
    """Oldest first."""
    workspace = desk.workspace

    def row(name: str, spec: ModelSpec, title: str, created: datetime | None) -> Listed:
        tested = None
        with suppress(InputError):
            tested = _tested(workspace, name, created)
        accuracy, referred = tested or (None, 0)
        added = desk.day_of(created) if created else None
        source = _source(workspace, name, spec)
        holdout = (workspace.models / name / HOLDOUT).exists()
        resampled = has_resampled_rivals(workspace.models / name)
        active = name == workspace.active_for(spec.product)
        return Listed(
            name, active, title, spec, added, source, tested is not None, accuracy, referred, holdout, resampled
        )

    title = built_in().about.title
    built = built_in().about.models if workspace.dataset.is_built_in else {}
    return [row(name, spec, title, None) for name, spec in built.items()] + [
        row(name, version.spec, version.about["title"] if version.about else title, version.created)
        for name, version in workspace.versions.items()
    ]


@lru_cache(maxsize=256)
def _tested(workspace: WorkspaceFolder, name: str, _created: datetime | None) -> tuple[float | None, int]:
    """Its accuracy, and the number of its referrals, which are neither right nor wrong."""
    model = workspace.deployment(name)
    made = zip(model.others.deciding().decisions(model.test.rows), model.test.repaid, strict=True)
    right = [decision.approved == repaid for decision, repaid in made if not decision.referred]
    referred = len(model.test.rows) - len(right)
    if not right:
        return None, referred
    return float(np.mean(right)), referred


def _source(workspace: WorkspaceFolder, name: str, spec: ModelSpec) -> Source:
    if name in built_in().about.models:
        return "built-in"
    if (workspace.models / name / TRAINING).exists():
        return "fairness-review"
    if not spec.imported:
        return "trained-here"
    is_network = spec.rivals == "recipe" and not (workspace.models / name / "recipe.npz").exists()
    return "recourse-lab" if is_network else "imported"


@allowed(*STAFF)
def consequences(desk: Desk, name: str) -> list[str]:
    """How many decisions this model would make otherwise: than the active one, and than a model did on file."""
    workspace = desk.workspace
    new = desk.workspace.deployment(name)
    if name == (active := workspace.active_for(new.spec.product)):
        return [Text("versions.active-already", name=name)]
    told: list[str] = [Text("versions.incomparable", name=name, active=active)]
    with suppress(InputError):
        old = workspace.deployment(active)
        known, before = _decide(old, map(new.schema.decode, new.test.rows))
        if name_key(old.spec.product) not in ("", name_key(new.spec.product)):
            told = [Text("versions.replaces-none", name=name)]
        elif known.any():
            after = new.others.deciding().decisions(new.test.rows[known])
            told = [_changes("test-rows", before, after, name=name, active=old.name)]
    own = (
        decided
        for decided in stored_decisions.every(desk)
        if _would_decide(workspace, new, decided.particulars.product)
    )
    if stored := list(islice(own, _MOST_COMPARED)):
        total = len(stored) + sum(1 for _ in own) if workspace.products else stored_decisions.count(desk)
        known, after = _decide(new, (decided.record for decided in stored))
        before = [decided.decision for decided in compress(stored, known)]
        if known.any():
            told.append(_changes("on-file", before, after))
        if left := total - int(known.sum()):
            told.append(Text("versions.unscorable" if total == len(stored) else "versions.not-compared", count=left))
    return told


def _would_decide(workspace: WorkspaceFolder, new: Deployment, product: str) -> bool:
    if new.spec.product:
        return name_key(product) == name_key(new.spec.product)
    return not product or workspace.active_for(product) == workspace.active


def _decide(model: Deployment, records: Iterable[Mapping[str, Value]]) -> tuple[Flags, list[Decision]]:
    """Which records hold all that the model needs, and its decision on each of those."""
    rows = [_point(model, record) for record in records]
    known = np.array([row is not None for row in rows], bool)
    points = np.array([row for row in rows if row is not None])
    if not known.any():
        return known, []
    return known, model.others.deciding().decisions(points)


def _point(model: Deployment, record: Mapping[str, Value]) -> Array | None:
    with suppress(KeyError, InputError):
        return model.schema.encode(read_values(model.schema, {name: record[name] for name in model.fields}))
    return None


def _changes(
    among: Literal["test-rows", "on-file"], before: Sequence[Decision], after: Sequence[Decision], **models: str
) -> Text:
    moved_to = Counter(new.outcome for old, new in zip(before, after, strict=True) if new.outcome != old.outcome)
    if not moved_to:
        return Text(f"versions.changes-none.{among}", n=len(before), **models)
    counts = {
        "n": len(before),
        "changed": moved_to.total(),
        "gained": moved_to[Outcome.APPROVED],
        "lost": moved_to[Outcome.REFUSED],
    }
    if moved_to[Outcome.REFERRED]:
        return Text(f"versions.changes-with-band.{among}", referred=moved_to[Outcome.REFERRED], **counts, **models)
    return Text(f"versions.changes.{among}", **counts, **models)


@allowed(*STAFF)
def points_table(desk: Desk, name: str) -> list[tuple[object, ...]]:
    """With a header. It can be imported as a scorecard."""
    deployment = desk.workspace.deployment(name)
    if not (scale := points_of(deployment.model)):
        raise InputError(Text("scorecards.no-card", name=name))
    blanks = deployment.spec.blanks if deployment.spec.imported else deployment.inputs
    return [("variable", "bin", "points"), *steps.table(deployment.compiled, scale, blanks, deployment.spec.unscored)]
