"""Copy a lender's trees or linear model, with its preprocessing, into plain arrays.

The copy outlives every library, and the exact searches can read it. The preprocessing is not read but probed:
each of its outputs must follow from one field, by a table of levels or a rising straight line. A copy is used
only if it scores like the original.
"""

import warnings
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from contest_core.models import CompiledModel
from contest_core.models.encoder import Encoder, Input
from contest_core.models.flat import FlatModels, flat_linear
from contest_core.models.foreign.boosters import flat_lightgbm, flat_xgboost
from contest_core.models.foreign.layout import ForeignModel
from contest_core.models.from_sklearn import read_trees
from contest_core.schema import Array, Space

#: XGBoost adds in single precision.
TOLERANCE = 2e-6
_BEYOND = 1e300


def compile_model(model: ForeignModel, space: Space, checked: int = 2000) -> CompiledModel | None:
    rng, rows = np.random.default_rng(0), space.rows[:checked]
    rows = np.concatenate([rows, rng.permuted(rows, axis=0), _between(space, rows, rng), _edges(space, rows)])
    try:
        with warnings.catch_warnings(action="ignore"):
            prepare, final = _parts(model)
            inputs, lines = _probe(prepare, space)
            flat = _folded(_read(final, len(inputs)), lines)
            compiled = CompiledModel(space.schema, Encoder(inputs=inputs), _towards_good(flat, model))
            copied = compiled.flat.score(compiled.encoder.transform(rows))[0]
            same = np.abs(copied - model.score(rows)).max() <= TOLERANCE
    except Exception:  # it has some other form, and stays a black box
        return None
    return compiled if same else None


def _between(space: Space, rows: Array, rng: np.random.Generator) -> Array:
    """Numbers that no past borrower had."""
    moved = rows.copy()
    for column, field in enumerate(space.schema.fields):
        if not field.levels:
            noise = rng.normal(scale=space.scale[column], size=len(rows))
            moved[:, column] = np.clip(np.round(rows[:, column] + noise, field.decimals), *field.bounds)
    return moved


def _edges(space: Space, rows: Array) -> Array:
    """Zeros and blanks, which a library can treat apart, though no past borrower may have had one."""
    blocks = [rows[:0]]
    for column, field in enumerate(space.schema.fields):
        for value in [0.0] * (field.bounds[0] <= 0 and not field.levels) + [np.nan] * field.takes_blank:
            blocks.append(np.where(np.arange(rows.shape[1]) == column, value, rows[:20]))
    return np.concatenate(blocks)


def _parts(model: ForeignModel) -> tuple[Callable[[Array], Array], Any]:
    final, steps = model.foreign.model, list[Any]()
    while hasattr(final, "steps"):
        steps, final = [*steps, *(step for _, step in final.steps[:-1] if hasattr(step, "transform"))], final[-1]

    def prepare(rows: Array) -> Array:
        table = model.layout.frame(model.schema, rows)
        for step in steps:
            table = step.transform(table)
        return np.asarray(table.toarray() if hasattr(table, "toarray") else table, float)

    return prepare, final


def _read(final: Any, width: int) -> FlatModels:
    booster = final.get_booster() if hasattr(final, "get_booster") else getattr(final, "booster_", final)
    if hasattr(booster, "save_raw"):
        return flat_xgboost(booster, width)
    if hasattr(final, "coef_"):
        return flat_linear(float(final.intercept_[0]), final.coef_[0], np.zeros(width))
    return flat_lightgbm(booster, width) if hasattr(booster, "dump_model") else read_trees(final, width)


def _probe(prepare: Callable[[Array], Array], space: Space) -> tuple[tuple[Input, ...], Array]:
    """Each output's input, and its slope, offset and value for a blank."""
    base, tried = np.array([known[len(known) // 2] for known in space.known]), []
    for column, field in enumerate(space.schema.fields):
        values = space.seen[column] if field.levels else space.seen[column][[0, -1]]
        tried.append(np.array([*values, *([np.nan] if field.takes_blank else [])]))
    rows, starts = np.tile(base, (sum(map(len, tried)), 1)), np.cumsum([0, *map(len, tried)])
    for column, values in enumerate(tried):
        rows[starts[column] : starts[column + 1], column] = values
    blocks, inputs, lines = np.split(prepare(rows), starts[1:-1]), list[Input](), []
    for output in range(blocks[0].shape[1]):
        moved = [c for c, block in enumerate(blocks) if len(np.unique(block[:, output])) > 1]
        (column,) = moved or [inputs[0].column if inputs else 0]
        field, x, y = space.schema.fields[column], tried[column], blocks[column][:, output]
        blank = y[-1] if field.takes_blank else np.nan
        if field.levels:
            table = _by_level(prepare, base, column, len(field.levels), dict(zip(x, y, strict=True)), output)
            inputs.append(Input(column=column, by_level=table, if_blank=None if np.isnan(blank) else blank))
            lines.append((1.0, 0.0, np.nan))
        else:
            slope = (y[1] - y[0]) / (x[1] - x[0] or 1)
            inputs.append(Input(column=column))
            lines.append((slope, y[0] - slope * x[0], blank))
    return tuple(inputs), np.array(lines)


def _by_level(
    prepare: Callable[[Array], Array], base: Array, column: int, count: int, known: dict[float, float], output: int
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
    weights, split = flat.weights[0], flat.input >= 0
    a, b, c = (part[flat.input] for part in (slope, offset, blank))
    with np.errstate(divide="ignore", invalid="ignore"):
        cut = np.where(a == 0, np.where(b <= flat.cut, _BEYOND, -_BEYOND), (flat.cut - b) / a)
    return replace(
        flat,
        intercept=flat.intercept + weights @ offset,
        weights=(weights * slope)[None],
        blank_terms=np.nan_to_num(weights * (blank - offset))[None],
        cut=np.where(split, cut, flat.cut),
        blank_left=np.where(np.isnan(c), flat.blank_left, c <= flat.cut),
    )


def _towards_good(flat: FlatModels, model: ForeignModel) -> FlatModels:
    if model.layout.second_is_good:
        return flat
    cut = np.where(flat.input < 0, -flat.cut if flat.logistic[0] else 1 - flat.cut, flat.cut)
    return replace(flat, intercept=0.0 - flat.intercept, weights=-flat.weights, blank_terms=-flat.blank_terms, cut=cut)
