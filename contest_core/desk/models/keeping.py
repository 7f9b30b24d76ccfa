"""Write a new model version, with its rivals."""

import tempfile
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from contest_core.datasets import Dataset, ModelSpec, built_in
from contest_core.desk.acting import STAFF, Desk, allowed
from contest_core.desk.models import policies
from contest_core.desk.models.orders import Order
from contest_core.errors import InputError
from contest_core.models.foreign.layout import ForeignModel
from contest_core.models.training import Progress
from contest_core.schema import parse_as
from contest_core.store import models, versions
from contest_core.wording import Text
from contest_core.workspace.deployment import HOLDOUT, Deployment


def spec_of(dataset: Dataset, shown: list[str], order: Order, **more: Any) -> ModelSpec:
    if not shown:
        raise InputError(Text("versions.no-fields"))
    if more.get("cutoff") is None:
        policies.check_band(order.policy, order.threshold)
    schema = dataset.schema
    known = schema.parts([*map(schema.column, shown), *order.policy.columns(schema)])
    unseen = [field for field in schema.fields if field.name not in shown]
    free = [field for field in unseen if not (field.formula or schema.column(field.name) in known)]
    evidence = [field.name for field in free if field.use != "record" and not field.protected]
    without = [field.name for field in unseen if field.name not in evidence]
    stated = {"threshold": order.threshold, "policy": order.policy, "product": " ".join(order.product.split())}
    return parse_as(
        ModelSpec, {"without": without, "evidence": evidence, "rival_count": order.rival_count} | stated | more
    )


@allowed(*STAFF)
def store(
    desk: Desk,
    name: str | None,
    spec: ModelSpec,
    dataset: Dataset,
    files: Callable[[Deployment], Mapping[str, models.Stored]],
    progress: Progress | None = None,
) -> str:
    workspace = desk.workspace
    name = versions.new_name(workspace.models, name, [*built_in().about.models, *workspace.in_memory])
    about = None if dataset.is_built_in else dataset.about.model_dump(mode="json")
    version = versions.Version(created=desk.clock(), spec=spec, about=about)
    with versions.adding(workspace.models / name, version) as folder:
        for part, stored in files(Deployment(name, spec, dataset, folder)).items():
            models.save(folder / f"{part}.npz", stored)
        if dataset.holdout:
            models.save(folder / HOLDOUT, models.Stored(dataset.holdout._asdict(), {}))
        new = Deployment(name, spec, dataset, folder, progress or workspace.on_progress)
        new.panels.train()
        with desk.database.writing() as connection:
            desk.log(connection, "model added", name, new.model.fingerprint)
    return name


@allowed("admin")
def in_memory(
    desk: Desk,
    name: str | None,
    spec: ModelSpec,
    dataset: Dataset,
    model: ForeignModel,
    files: dict[str, models.Stored],
) -> str:
    """A model that holds code, and that no other process could import, serves this one only."""
    workspace = desk.workspace
    known = desk.workspace.in_memory
    name = versions.new_name(workspace.models, name or f"function-{len(known) + 1}", list(known))
    folder = tempfile.TemporaryDirectory(prefix="contest-")
    for part, stored in files.items():
        models.save(Path(folder.name, f"{part}.npz"), stored)
    added = known[name] = Deployment(name, spec, dataset, Path(folder.name), workspace.on_progress)
    vars(added).update(
        model=replace(model, fingerprint=files["model"].header["fingerprint"]), kept_until_collected=folder
    )
    return name
