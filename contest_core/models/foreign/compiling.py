"""Copy a lender's model, with its preprocessing, into plain arrays.

The copy outlives every library, and the exact searches can read most. It is used only if it scores like the original.
"""

import warnings
from collections import defaultdict
from dataclasses import replace

import numpy as np

from contest_core.models import CompiledModel
from contest_core.models.binned import BinnedModel
from contest_core.models.copies import Copy
from contest_core.models.encoder import Encoder, Input
from contest_core.models.flat import FlatModels
from contest_core.models.foreign import catboost_copies, catboost_models, ebm
from contest_core.models.foreign.layout import ForeignModel
from contest_core.models.foreign.optbinning_cards import OptimalPoints
from contest_core.models.foreign.probing import AS_IT_IS, Prepare, Probed, inside, probe, typical_row
from contest_core.models.foreign.wrappers import library_of
from contest_core.models.level_sets import LevelSets
from contest_core.models.lookups import Lookup, added, summed
from contest_core.models.scorecards.steps import Steps, as_model
from contest_core.schema import Array, Space

#: XGBoost and ONNX add in single precision. An ONNX forest adds hundreds of small shares, and loses more.
TOLERANCE = 2e-6
_FOR_ONNX = 1e-5
_BEYOND = 1e300


def compile_model(model: ForeignModel, space: Space, checked: int = 2000, also: Array | None = None) -> Copy | None:
    """The copy is tried on the first `checked` rows, on others made from those, and on the rows in `also`."""
    if model.foreign.kind in ("function", "object"):
        return None
    rng = np.random.default_rng(0)
    rows = space.rows[:checked]
    blocks = [rows, rng.permuted(rows, axis=0), _between(space, rows, rng), _edges(space, rows)]
    if also is not None:
        blocks.append(also)
    rows = np.concatenate(blocks)
    try:
        with warnings.catch_warnings(action="ignore"):
            copy = _copy(model, space)
            quick = replace(copy, passing=True) if isinstance(copy, CompiledModel) else copy
            gap = np.abs(quick.score(rows) - model.score(rows)).max()
    except Exception:  # it has some other form, and stays a black box
        return None
    tolerance = _FOR_ONNX if model.foreign.kind == "onnx" else TOLERANCE
    if gap <= tolerance:
        return copy
    return None


def _copy(model: ForeignModel, space: Space) -> Copy:
    prepare, final, read = inside(model)
    sign = 1 if model.layout.second_is_good else -1
    if isinstance(model.foreign, OptimalPoints):
        card = model.foreign
        steps = list(map(_as_steps, _lookups(probe(model, prepare, space))))
        return as_model(space.schema, steps, float(card.model.intercept_), card.scale)
    if library_of(final) == "interpret":
        terms = ebm.terms_of(final, _lookups(probe(model, prepare, space)))
        terms = [replace(term, values=sign * term.values) for term in terms]
        return summed(space.schema, terms, sign * float(np.ravel(final.intercept_)[0]))
    if library_of(final) == "catboost" and final.get_cat_feature_indices():
        inputs, lines, _ = probe(model, prepare, space)
        return catboost_copies.with_categories(catboost_models.as_json(final), space.schema, inputs, lines, sign)

    base = typical_row(space)
    sets = LevelSets(prepare(base[None]).shape[1])
    flat = read(sets)
    is_linear = not len(flat.root)
    probed = probe(model, prepare, space, None if is_linear else set(flat.input.tolist()))
    if is_linear and probed.binned and all(map(probed.lookup, range(sets.width))):
        return summed(space.schema, _weighted(_lookups(probed), sign * flat.weights[0]), sign * flat.intercept[0])
    indicators = tuple(sets.indicators(probed.inputs))
    inputs = probed.inputs + indicators
    folded = _folded(flat, np.vstack([probed.lines, *[AS_IT_IS] * len(indicators)]))
    if model.foreign.kind == "onnx":
        folded = _sharpened(folded, flat.cut, inputs, prepare, space, base)
    if probed.binned:
        return BinnedModel(space.schema, Encoder(inputs=inputs), _towards_good(folded, model), probed.binned)
    return CompiledModel(space.schema, Encoder(inputs=inputs), _towards_good(folded, model))


def _lookups(probed: Probed) -> list[Lookup]:
    found = [lookup for output in range(len(probed.inputs)) if (lookup := probed.lookup(output))]
    if len(found) < len(probed.inputs):
        raise ValueError("An input of the model does not move in steps.")
    return found


def _weighted(outputs: list[Lookup], weights: Array) -> list[Lookup]:
    """One term for each field: the weighted sum of its outputs."""
    by_column = defaultdict(list)
    for output, weight in zip(outputs, weights, strict=True):
        by_column[output.axes[0].column].append(replace(output, values=np.nan_to_num(weight * output.values)))
    return [added(parts) for parts in by_column.values()]


def _as_steps(points: Lookup) -> Steps:
    (bins,) = points.axes
    blank, *values = np.nan_to_num(points.values).tolist()
    return Steps(bins.column, list(zip([*bins.cuts.tolist(), np.inf], values, strict=True)), blank)


def _between(space: Space, rows: Array, rng: np.random.Generator) -> Array:
    """Numbers that no past borrower had."""
    moved = rows.copy()
    for column, field in enumerate(space.schema.fields):
        if not field.levels:
            noise = rng.normal(scale=space.scale[column], size=len(rows))
            moved[:, column] = np.clip(np.round(rows[:, column] + noise, field.decimals), *field.bounds)
    return moved


def _edges(space: Space, rows: Array) -> Array:
    """Rare levels and codes, and what no borrower may have had: zeros, blanks, and numbers that a cap would catch."""
    blocks = [rows[:0]]
    for column, field in enumerate(space.schema.fields):
        is_column = np.arange(rows.shape[1]) == column
        if field.bounds[0] <= 0 and not field.levels:
            blocks.append(np.where(is_column, 0.0, rows[:20]))
        if field.takes_blank:
            blocks.append(np.where(is_column, np.nan, rows[:20]))
        if field.levels:
            blocks += [np.where(is_column, level, rows[:5]) for level in space.seen[column]]
        else:
            lowest, highest = space.seen[column][[0, -1]]
            far = np.outer([min(lowest, 0), max(highest, 0)], [2, 1000]).ravel()
            blocks += [np.where(is_column, value, rows[:5]) for value in (*field.kept_codes, *far[far != 0])]
    return np.concatenate(blocks)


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
