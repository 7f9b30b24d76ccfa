"""Copy a lender's trees or linear model, with its preprocessing, into plain arrays.

The copy outlives every library, and the exact searches can read it. The preprocessing is not read but probed:
each of its outputs must follow from one field, by a table of levels or a rising straight line. A copy is used
only if it scores like the original.
"""

import warnings
from collections.abc import Callable, Container
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from contest_core.models import CompiledModel
from contest_core.models.encoder import Encoder, Input
from contest_core.models.flat import FlatModels, flat_linear
from contest_core.models.foreign.adapters import booster_in
from contest_core.models.foreign.boosters import category_codes, flat_lightgbm, flat_xgboost
from contest_core.models.foreign.layout import ForeignModel
from contest_core.models.foreign.onnx_graphs import flat_onnx, onnx_parts
from contest_core.models.from_sklearn import read_trees
from contest_core.models.level_sets import BLANK, LevelSets
from contest_core.schema import Array, Space

#: XGBoost and ONNX add in single precision. An ONNX forest adds hundreds of small shares, and loses more.
TOLERANCE = 2e-6
_FOR_ONNX = 1e-5
_BEYOND = 1e300
_AS_IT_IS = (1.0, 0.0, np.nan)
Prepare = Callable[[Array], Array]


def compile_model(model: ForeignModel, space: Space, checked: int = 2000) -> CompiledModel | None:
    rng = np.random.default_rng(0)
    rows = space.rows[:checked]
    rows = np.concatenate([rows, rng.permuted(rows, axis=0), _between(space, rows, rng), _edges(space, rows)])
    try:
        with warnings.catch_warnings(action="ignore"):
            compiled = _copy(model, space)
            copied = compiled.flat.score(compiled.encoder.transform(rows))[0]
            gap = np.abs(copied - model.score(rows)).max()
    except Exception:  # it has some other form, and stays a black box
        return None
    tolerance = _FOR_ONNX if model.foreign.kind == "onnx" else TOLERANCE
    if gap <= tolerance:
        return compiled
    return None


def _copy(model: ForeignModel, space: Space) -> CompiledModel:
    prepare, read = _parts(model)
    base = np.array([known[len(known) // 2] for known in space.known])
    sets = LevelSets(prepare(base[None]).shape[1])
    flat = read(sets)
    numeric = set(flat.input.tolist()) if len(flat.root) else range(sets.width)
    inputs, lines = _probe(prepare, space, base, numeric)
    indicators = tuple(sets.indicators(inputs))
    inputs += indicators
    folded = _folded(flat, np.vstack([lines, *[_AS_IT_IS] * len(indicators)]))
    if model.foreign.kind == "onnx":
        folded = _sharpened(folded, flat.cut, inputs, prepare, space, base)
    return CompiledModel(space.schema, Encoder(inputs=inputs), _towards_good(folded, model))


def _between(space: Space, rows: Array, rng: np.random.Generator) -> Array:
    """Numbers that no past borrower had."""
    moved = rows.copy()
    for column, field in enumerate(space.schema.fields):
        if not field.levels:
            noise = rng.normal(scale=space.scale[column], size=len(rows))
            moved[:, column] = np.clip(np.round(rows[:, column] + noise, field.decimals), *field.bounds)
    return moved


def _edges(space: Space, rows: Array) -> Array:
    """Rare levels. Also zeros and blanks, which a library can treat apart, though no borrower may have had one."""
    blocks = [rows[:0]]
    for column, field in enumerate(space.schema.fields):
        is_column = np.arange(rows.shape[1]) == column
        if field.bounds[0] <= 0 and not field.levels:
            blocks.append(np.where(is_column, 0.0, rows[:20]))
        if field.takes_blank:
            blocks.append(np.where(is_column, np.nan, rows[:20]))
        if field.levels:
            blocks += [np.where(is_column, level, rows[:5]) for level in space.seen[column]]
    return np.concatenate(blocks)


def _parts(model: ForeignModel) -> tuple[Prepare, Callable[[LevelSets], FlatModels]]:
    """What makes the final model's inputs of rows, and what reads that model."""
    final = model.foreign.model
    steps = list[Any]()
    while hasattr(final, "steps"):
        steps = [*steps, *(step.transform for _, step in final.steps[:-1] if hasattr(step, "transform"))]
        final = final[-1]
    booster = booster_in(final)
    if model.foreign.kind == "onnx":
        run, node = onnx_parts(final)
        steps = [run]
        read = partial(flat_onnx, node)
    elif booster:
        steps.append(category_codes(booster.model))
        read = partial({"xgboost": flat_xgboost, "lightgbm": flat_lightgbm}[booster.kind], booster.model)
    elif hasattr(final, "coef_"):
        read = partial(_linear, final)
    else:
        # Histogram boosting encodes its own categories, and moves them to the front.
        if getattr(final, "_preprocessor", None) is not None:
            steps.append(final._preprocessor.transform)
        read = partial(read_trees, final)

    def prepare(rows: Array) -> Array:
        table = model.layout.frame(model.schema, rows)
        for step in steps:
            table = step(table)
        if hasattr(table, "toarray"):
            table = table.toarray()
        return np.asarray(table, float)

    return prepare, read


def _linear(final: Any, sets: LevelSets) -> FlatModels:
    return flat_linear(float(final.intercept_[0]), final.coef_[0], np.zeros(sets.width))


def _probe(prepare: Prepare, space: Space, base: Array, numeric: Container[int]) -> tuple[tuple[Input, ...], Array]:
    """Each output's input, and its slope, offset and value for a blank. An output that is not `numeric` holds codes."""
    tried = []
    for column, field in enumerate(space.schema.fields):
        values = space.seen[column]
        if not field.levels:
            values = values[[0, -1]]
        if field.takes_blank:
            values = np.append(values, np.nan)
        tried.append(values)
    rows = np.tile(base, (sum(map(len, tried)), 1))
    starts = np.cumsum([0, *map(len, tried)])
    for column, values in enumerate(tried):
        rows[starts[column] : starts[column + 1], column] = values
    blocks = np.split(prepare(rows), starts[1:-1])
    inputs = list[Input]()
    lines = []
    for output in range(blocks[0].shape[1]):
        moved = [column for column, block in enumerate(blocks) if len(np.unique(block[:, output])) > 1]
        if not moved:  # a constant output can hang on any field
            moved = [entry.column for entry in inputs[:1]] or [0]
        (column,) = moved
        field = space.schema.fields[column]
        x = tried[column]
        y = blocks[column][:, output]
        blank = y[-1] if field.takes_blank else np.nan
        if field.levels:
            table = _by_level(prepare, base, column, len(field.levels), dict(zip(x, y, strict=True)), output)
            if output not in numeric:
                table = tuple(np.nan_to_num(table, nan=BLANK))
            inputs.append(Input(column=column, by_level=table, if_blank=None if np.isnan(blank) else blank))
            lines.append(_AS_IT_IS)
        else:
            slope = (y[1] - y[0]) / (x[1] - x[0] or 1)
            inputs.append(Input(column=column))
            lines.append((slope, y[0] - slope * x[0], blank))
    return tuple(inputs), np.array(lines)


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


def _folded(flat: FlatModels, lines: Array) -> FlatModels:
    """The same model, on the raw numbers."""
    slope, offset, blank = lines.T
    weights = np.pad(flat.weights[0], (0, len(lines) - flat.weights.size))
    split = flat.input >= 0
    node_slope, node_offset, node_blank = lines[flat.input].T
    with np.errstate(divide="ignore", invalid="ignore"):
        one_way = np.where(node_offset <= flat.cut, _BEYOND, -_BEYOND)
        cut = np.where(node_slope == 0, one_way, (flat.cut - node_offset) / node_slope)
    return replace(
        flat,
        intercept=flat.intercept + weights @ offset,
        weights=(weights * slope)[None],
        blank_terms=np.nan_to_num(weights * (blank - offset))[None],
        cut=np.where(split, cut, flat.cut),
        blank_left=np.where(np.isnan(node_blank), flat.blank_left, node_blank <= flat.cut),
    )


def _sharpened(
    folded: FlatModels, cuts: Array, inputs: tuple[Input, ...], prepare: Prepare, space: Space, base: Array
) -> FlatModels:
    """Preprocessing in single precision is only nearly a line, so each cut on a number is settled by bisection."""
    columns = np.array([entry.column if entry.by_level is None else -1 for entry in inputs] + [-1])[folded.input]
    nodes = np.flatnonzero((columns >= 0) & (np.abs(folded.cut) < 1e15))
    if not len(nodes):
        return folded
    _, first, back = np.unique([folded.input[nodes], cuts[nodes]], axis=1, return_index=True, return_inverse=True)
    some = nodes[first]
    rows = np.tile(base, (len(first), 1))
    each = np.arange(len(first))
    largest = np.array([np.abs(seen).max(initial=1) for seen in space.seen])[columns[some]]
    low, high = folded.cut[some] + np.outer([-1e-5, 1e-5], largest)
    for _ in range(36):
        rows[each, columns[some]] = middle = (low + high) / 2
        goes_left = prepare(rows)[each, folded.input[some]] <= cuts[some]
        low = np.where(goes_left, middle, low)
        high = np.where(goes_left, high, middle)
    cut = folded.cut.copy()
    cut[nodes] = low[back.ravel()]
    return replace(folded, cut=cut)


def _towards_good(flat: FlatModels, model: ForeignModel) -> FlatModels:
    if model.layout.second_is_good:
        return flat
    mirrored = -flat.cut if flat.logistic[0] else 1 - flat.cut
    cut = np.where(flat.input < 0, mirrored, flat.cut)
    return replace(flat, intercept=0.0 - flat.intercept, weights=-flat.weights, blank_terms=-flat.blank_terms, cut=cut)
