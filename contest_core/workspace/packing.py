"""Models, recipes and panels, to and from their stored form."""

import hashlib
from dataclasses import asdict
from typing import Any

import numpy as np

from contest_core.errors import InputError
from contest_core.models import CompiledModel, Panel, Scorer
from contest_core.models.binned import BinnedModel
from contest_core.models.copies import Copies, Copy, arrays_of
from contest_core.models.decision import Points
from contest_core.models.encoder import Encoder
from contest_core.models.flat import FlatModels
from contest_core.models.foreign import formats
from contest_core.models.foreign.cloning import BlackBoxes, CatBoostRecipe, LenderRecipe
from contest_core.models.foreign.given import GivenRivals
from contest_core.models.foreign.layout import ForeignModel, Layout
from contest_core.models.foreign.skops_files import from_skops, to_skops
from contest_core.models.network import NetworkModel, Networks
from contest_core.models.panel import Selection
from contest_core.models.process import Process, Recipe
from contest_core.models.symmetric import Questions, SymmetricTrees
from contest_core.schema import Schema, Space
from contest_core.store.models import Stored
from contest_core.wording import Text

_PROBES = 200


def pack_model(model: Copy | NetworkModel | ForeignModel, space: Space, process: Process, recipe: Recipe) -> Stored:
    header: dict[str, Any] = {"process": process.model_dump(), "recipe": recipe.model_dump()}
    if isinstance(model, Copy):
        return Stored(arrays_of(model), header | _header_of(model))
    if isinstance(model, NetworkModel):
        return Stored(model.networks.arrays(), header | {"encoder": model.encoder.model_dump()})
    kind, content = model.foreign.stored()
    probes = model.score(space.rows[:_PROBES])
    header |= {"kind": kind, "layout": model.layout.model_dump(), "columns": model.columns}
    fingerprint = hashlib.sha256(content + probes.tobytes()).hexdigest()[:16]
    return Stored.of_file(content, header | {"probes": probes.tolist(), "fingerprint": fingerprint})


def _header_of(copy: Copy) -> dict[str, Any]:
    header: dict[str, Any] = {"encoder": copy.encoder.model_dump()}
    if isinstance(copy, CompiledModel) and copy.points:
        header["points"] = asdict(copy.points)
    return header


def _unpack_copy(stored: Stored, schema: Schema, *, passing: bool = False) -> Copy:
    encoder = Encoder.model_validate(stored.header["encoder"])
    if "answers" in stored.arrays:
        return SymmetricTrees(schema, encoder, Questions(**stored.arrays))
    if "binned" in stored.arrays:
        return BinnedModel.read(schema, encoder, stored.arrays)
    points = Points(**stored.header["points"]) if "points" in stored.header else None
    return CompiledModel(schema, encoder, FlatModels(**stored.arrays), passing, points)


def unpack_model(stored: Stored, space: Space) -> Scorer:
    """A black box runs on code that can change, so it must still give the scores that it gave on import."""
    header = stored.header
    if "layer_0" in stored.arrays:
        return NetworkModel(space.schema, Encoder.model_validate(header["encoder"]), Networks.read(stored.arrays))
    if "encoder" in header:
        return _unpack_copy(stored, space.schema)
    foreign = formats.load(header["kind"], stored.file)
    layout = Layout.model_validate(header["layout"])
    model = ForeignModel(foreign, layout, space.schema, tuple(header["columns"]), header["fingerprint"])
    if not np.allclose(model.score(space.rows[:_PROBES]), header["probes"], rtol=0, atol=1e-6):
        raise InputError(Text("workspace.model-drifted", fingerprint=model.fingerprint))
    return model


def pack_recipe(recipe: LenderRecipe) -> Stored:
    header = {"classes": recipe.classes, "layout": recipe.layout.model_dump()}
    if isinstance(recipe, CatBoostRecipe):
        return Stored({}, header | {"catboost": recipe.estimator})
    return Stored.of_file(to_skops(recipe.estimator), header)


def unpack_recipe(stored: Stored, schema: Schema) -> LenderRecipe:
    layout = Layout.model_validate(stored.header["layout"])
    if "catboost" in stored.header:
        return CatBoostRecipe(stored.header["catboost"], stored.header["classes"], layout, schema)
    return LenderRecipe(from_skops(stored.file), stored.header["classes"], layout, schema)


def pack_panel(panel: Panel) -> Stored:
    header: dict[str, Any] = {"encoder": panel.encoder.model_dump(), "selection": panel.selection.model_dump()}
    if isinstance(panel.flat, BlackBoxes):
        header["layout"] = panel.flat.models[0].layout.model_dump()
    if isinstance(panel.flat, GivenRivals):
        header["given"] = [(model.foreign.stored()[0], model.layout.model_dump()) for model in panel.flat.models]
    if isinstance(panel.flat, Copies):
        header["copies"] = list(map(_header_of, panel.flat.models))
    return Stored(panel.flat.arrays(), header)


def unpack_panel(stored: Stored, schema: Schema) -> Panel:
    header = stored.header
    encoder = Encoder.model_validate(header["encoder"])
    selection = Selection.model_validate(header["selection"])
    if "layer_0" in stored.arrays:
        return Panel(encoder, Networks.read(stored.arrays), selection)
    if "copies" in header:
        parts = [Stored({}, own) for own in header["copies"]]
        for key, array in stored.arrays.items():
            at, _, name = key.partition(".")
            parts[int(at)].arrays[name] = array
        return Panel(encoder, Copies([_unpack_copy(part, schema, passing=True) for part in parts]), selection)
    if "given" in header:
        models = [
            ForeignModel(formats.load(kind, stored.arrays[f"rival_{at}"].tobytes()), Layout(**layout), schema)
            for at, (kind, layout) in enumerate(header["given"])
        ]
        return Panel(encoder, GivenRivals(models), selection)
    if "layout" not in header:
        return Panel(encoder, FlatModels(**stored.arrays), selection)
    layout = Layout.model_validate(header["layout"])
    return Panel(encoder, BlackBoxes.read(stored.file, layout, schema, len(selection.recipes)), selection)
