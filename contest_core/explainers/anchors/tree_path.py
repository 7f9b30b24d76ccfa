"""A single tree's decision path, which is an anchor of precision 1."""

from functools import lru_cache

import numpy as np

from contest_core.explainers.subject import Subject
from contest_core.models import CompiledModel, approves
from contest_core.schema import Array, Condition, Field, Flags
from contest_core.schema.condition import Blank


def path_anchor(subject: Subject, model: CompiledModel) -> tuple[Condition, ...]:
    """The path's conditions, one to a field, without those that the decision does not need."""
    flat = model.flat
    node = 0
    inputs = model.encoder.transform(subject.point[None])[0]
    kept: dict[int, Flags] = {}
    while (at := flat.input[node]) >= 0:
        column = model.encoder.inputs[at].column
        went_left = bool(_goes_left(model, node, inputs[[at]])[0])
        kept[column] = kept.get(column, True) & (_splits(model, node) == went_left)
        node = flat.left[node] if went_left else flat.right[node]
    for column in reversed(list(kept)):
        rest = {other: cells for other, cells in kept.items() if other != column}
        if _all_agree(subject, model, rest):
            kept = rest
    return tuple(_condition(subject.schema.fields[c], _examples(model, c), cells) for c, cells in kept.items())


@lru_cache(maxsize=256)
def _examples(model: CompiledModel, column: int) -> Array:
    """One value from each of the field's cells, then a blank."""
    own_inputs = [at for at, entry in enumerate(model.encoder.inputs) if entry.column == column]
    cuts = np.unique(model.flat.cut[np.isin(model.flat.input, own_inputs)])
    levels = len(model.schema.fields[column].levels)
    if levels:
        return np.array([*range(levels), np.nan])
    return np.array([*cuts[np.abs(cuts) < 1e15], 1e15, np.nan])


def _goes_left(model: CompiledModel, node: int, inputs: Array) -> Flags:
    return (inputs <= model.flat.cut[node]) | (np.isnan(inputs) & model.flat.blank_left[node])


@lru_cache(maxsize=2048)
def _splits(model: CompiledModel, node: int) -> Flags:
    """Which cells of the node's field go left. A blank that cannot occur goes with none."""
    entry = model.encoder.inputs[model.flat.input[node]]
    return _goes_left(model, node, entry.of(_examples(model, entry.column)))


def _all_agree(subject: Subject, model: CompiledModel, kept: dict[int, Flags]) -> bool:
    """Whether every leaf that these cells can reach decides as for the person."""
    flat = model.flat
    waiting = [(0, kept)]
    while waiting:
        node, cells = waiting.pop()
        if flat.input[node] < 0:
            if approves(flat.cut[node], subject.model.threshold) != subject.decision.approved:
                return False
            continue
        column = model.encoder.inputs[flat.input[node]].column
        left = _splits(model, node)
        possible = np.append(np.ones(len(left) - 1, dtype=bool), model.schema.fields[column].takes_blank)
        for child, side in ((flat.left[node], left), (flat.right[node], ~left)):
            if (narrowed := cells.get(column, True) & side & possible).any():
                waiting.append((child, cells | {column: narrowed}))
    return True


def _condition(field: Field, examples: Array, kept: Flags) -> Condition:
    inside = np.flatnonzero(kept[:-1])
    if not len(inside):
        return Condition(field=field.name, blank="only")
    blank: Blank = "also" if kept[-1] and field.takes_blank else "no"
    if field.levels:
        return Condition(field=field.name, levels=tuple(field.codes[at] for at in inside), blank=blank)

    def between_legal_values(cut: float) -> float:
        return round(float(field.floor(cut)) + field.step / 2, field.decimals + 1)

    above = between_legal_values(examples[inside[0] - 1]) if inside[0] else None
    at_most = between_legal_values(examples[inside[-1]]) if inside[-1] < len(examples) - 2 else None
    return Condition(field=field.name, above=above, at_most=at_most, blank=blank)
