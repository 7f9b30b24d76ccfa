"""Find out how each input of the model at the end of a pipeline follows from the fields.

The preprocessing is not read but probed. Each of its outputs must follow from one field: by a table of levels, by a
rising straight line, or by steps at edges that a binning has recorded.
"""

from collections.abc import Callable, Container
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from contest_core.models.encoder import Input
from contest_core.models.flat import FlatModels, flat_linear
from contest_core.models.foreign import catboost_copies, catboost_models, ebm
from contest_core.models.foreign.adapters import booster_in
from contest_core.models.foreign.boosters import category_codes, flat_lightgbm, flat_xgboost
from contest_core.models.foreign.layout import ForeignModel
from contest_core.models.foreign.onnx_graphs import flat_onnx, onnx_parts
from contest_core.models.foreign.records import edges_of
from contest_core.models.foreign.wrappers import library_of, parts_of
from contest_core.models.from_sklearn import read_trees
from contest_core.models.level_sets import BLANK, LevelSets
from contest_core.models.lookups import Bins, Lookup
from contest_core.schema import Array, Space

AS_IT_IS = (1.0, 0.0, np.nan)
Prepare = Callable[[Array], Array]


class Inside(NamedTuple):
    #: Makes the final model's inputs of the schema's rows.
    prepare: Prepare
    final: Any
    #: Copies the final model, if it is made of plain trees or is linear.
    read: Callable[[LevelSets], FlatModels]


class Probed(NamedTuple):
    """One entry of `inputs` and one row of `lines` for each output."""

    inputs: tuple[Input, ...]
    #: Slope, offset, and the value for a blank.
    lines: Array
    #: By position, the outputs that move in steps. Their line leaves them as they are.
    binned: dict[int, Lookup]

    def lookup(self, output: int) -> Lookup | None:
        """None for an output that rises along a line."""
        entry = self.inputs[output]
        if output in self.binned:
            return self.binned[output]
        if entry.by_level is not None:
            cuts = np.arange(len(entry.by_level) - 1) + 0.5
            return Lookup((Bins(entry.column, cuts),), np.array([entry.if_blank, *entry.by_level], float))
        slope, offset, blank = self.lines[output]
        if slope:
            return None
        return Lookup((Bins(entry.column, np.empty(0)),), np.array([blank, offset]))


def inside(model: ForeignModel) -> Inside:
    steps, final = model.foreign.opened()
    booster = booster_in(final)
    read: Callable[[LevelSets], FlatModels] = partial(read_trees, final)
    if model.foreign.kind == "onnx":
        run, node = onnx_parts(final)
        steps = [run]
        read = partial(flat_onnx, node)
    elif booster:
        steps.append(category_codes(booster.model))
        read = partial({"xgboost": flat_xgboost, "lightgbm": flat_lightgbm}[booster.kind], booster.model)
    elif library_of(final) == "catboost":
        steps.append(catboost_copies.hashed_categories(final))
        read = partial(_catboost, final)
    elif library_of(final) == "interpret":
        steps.append(partial(ebm.bin_numbers, final))
    elif hasattr(final, "coef_"):
        read = partial(_linear, final)
    elif getattr(final, "_preprocessor", None) is not None:
        steps.append(final._preprocessor.transform)  # histogram boosting encodes its own categories

    def prepare(rows: Array) -> Array:
        table = model.layout.frame(model.schema, rows)
        for step in steps:
            table = step(table)
        if hasattr(table, "toarray"):
            table = table.toarray()
        return np.asarray(table, float)

    return Inside(prepare, final, read)


def _linear(final: Any, sets: LevelSets) -> FlatModels:
    return flat_linear(float(final.intercept_[0]), final.coef_[0], np.zeros(sets.width))


def _catboost(final: Any, sets: LevelSets) -> FlatModels:
    return catboost_copies.flat_catboost(catboost_models.as_json(final), sets.width)


def typical_row(space: Space) -> Array:
    return np.array([known[len(known) // 2] for known in space.known])


def probe(model: ForeignModel, prepare: Prepare, space: Space, numeric: Container[int] | None = None) -> Probed:
    """An output that is not among the `numeric` ones holds the codes of categories."""
    base = typical_row(space)
    fields = space.schema.fields
    codes = {model.schema.column(column.field): column.blanked for column in model.layout.columns}
    cuts = _possible_cuts(model)
    tried = [_values_to_try(space, column, codes.get(column, ()), cuts.get(column)) for column in range(len(fields))]
    rows = np.tile(base, (sum(map(len, tried)), 1))
    starts = np.cumsum([0, *map(len, tried)])
    for column, values in enumerate(tried):
        rows[starts[column] : starts[column + 1], column] = values
    blocks = np.split(prepare(rows), starts[1:-1])
    inputs = []
    lines = []
    binned = {}
    for output, column in enumerate(_sources(blocks)):
        field = fields[column]
        x = tried[column]
        y = blocks[column][:, output]
        blank = y[-1] if field.takes_blank else np.nan
        if field.levels:
            table = _by_level(prepare, base, column, len(field.levels), dict(zip(x, y, strict=True)), output)
            if numeric is not None and output not in numeric:
                table = tuple(np.nan_to_num(table, nan=BLANK))
            inputs.append(Input(column=column, by_level=table, if_blank=None if np.isnan(blank) else blank))
            lines.append(AS_IT_IS)
        elif column in cuts and (steps := _steps(column, cuts[column], y[2:], blank)):
            binned[output] = steps
            inputs.append(Input(column=column))
            lines.append(AS_IT_IS)
        else:
            slope = (y[1] - y[0]) / (x[1] - x[0] or 1)
            inputs.append(Input(column=column, codes=codes.get(column, ())))
            lines.append((slope, y[0] - slope * x[0], blank))
    return Probed(tuple(inputs), np.array(lines), binned)


def _sources(blocks: list[Array]) -> list[int]:
    """For each output, the one column that moves it. A constant output hangs on a column that the model is given."""

    def moves(column: int, output: int) -> bool:
        return len(np.unique(blocks[column][:, output])) > 1

    columns = range(len(blocks))
    moved = [[column for column in columns if moves(column, output)] for output in range(blocks[0].shape[1])]
    if any(len(sources) > 1 for sources in moved):
        raise ValueError("An input of the model follows from several fields.")
    anywhere = next(sources for sources in moved if sources)
    return [(sources or anywhere)[0] for sources in moved]


def _possible_cuts(model: ForeignModel) -> dict[int, Array]:
    """By column, each recorded edge and the number just below it: a bin may hold either end, or one number alone."""
    recorded = [edges for part in parts_of(model.foreign.model) for edges in edges_of(part)]
    names = {column.name for column in model.layout.columns}
    found = {}
    for column in model.layout.columns:
        field = model.schema[column.field]
        own = [edges.numbers for edges in recorded if edges.name == column.name or edges.name not in names]
        if own and not field.levels:
            edges = np.concatenate([*own, column.blanked, [field.minimum]])
            edges = edges[np.isfinite(edges)]
            found[model.schema.column(field.name)] = np.union1d(edges, np.nextafter(edges, -np.inf))
    return found


def _values_to_try(space: Space, column: int, blanked: tuple[float, ...], cuts: Array | None) -> Array:
    """Each level, or else the two ends, and then both ends of each stretch between the cuts. A blank comes last."""
    field = space.schema.fields[column]
    values = space.seen[column]
    if not field.levels:
        values = values[~np.isin(values, blanked)][[0, -1]]
    if cuts is not None:
        lower = [cuts[0] - 1, *np.nextafter(cuts, np.inf)]
        upper = [*cuts, 2 * abs(cuts[-1]) + 1]
        values = np.concatenate([values, lower, upper])
    if field.takes_blank:
        values = np.append(values, np.nan)
    return values


def _steps(column: int, cuts: Array, outputs: Array, blank: float) -> Lookup | None:
    """None unless the output is the same at both ends of each stretch."""
    count = len(cuts) + 1
    values = outputs[:count]
    if not np.array_equal(values, outputs[count : 2 * count], equal_nan=True):
        return None
    changes = values[1:] != values[:-1]
    return Lookup((Bins(column, cuts[changes]),), np.array([blank, values[0], *values[1:][changes]]))


def _by_level(
    prepare: Prepare, base: Array, column: int, count: int, known: dict[float, float], output: int
) -> tuple[float, ...]:
    """A level that training never saw may be one that the preprocessing refuses. It then counts as none of them."""
    for level in set(range(count)) - known.keys():
        try:
            known[level] = prepare(np.where(np.arange(len(base)) == column, level, base)[None])[0, output]
        except ValueError:
            known[level] = min(known.values())
    return tuple(float(known[level]) for level in range(count))
