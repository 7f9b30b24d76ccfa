"""A scorecard as one small tree for each field, and those trees as a points table again."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from contest_core.models.compiled import CompiledModel
from contest_core.models.decision import Points
from contest_core.models.encoder import Encoder, Input
from contest_core.models.flat import FlatModels, Tree, flat_trees
from contest_core.models.scorecards.card import level_finder
from contest_core.schema import Field, Schema
from contest_core.schema.fields import Unscored

BELOW_ALL = -1e300
_FARTHEST = 1e299


class Steps(NamedTuple):
    """One field's points."""

    column: int
    #: Each run of values by its upper end, with its points. The last one has no end.
    runs: list[tuple[float, float]]
    blank: float

    @property
    def span(self) -> float:
        return float(np.ptp([self.blank, *(points for _, points in self.runs)]))

    def at(self, value: float) -> float:
        return next((points for end, points in self.runs if value <= end), self.runs[-1][1])

    def plus(self, other: "Steps") -> "Steps":
        ends = sorted({end for end, _ in (*self.runs, *other.runs)})
        runs = [(end, round(self.at(end) + other.at(end), 8)) for end in ends]
        return Steps(self.column, runs, round(self.blank + other.blank, 8))

    def tree(self, input_: int) -> Tree:
        """A chain of splits, each with a leaf on its left. Only a blank takes the first."""
        runs = [(BELOW_ALL, self.blank), *self.runs]
        nodes = [node for end, points in runs[:-1] for node in ((input_, end), (-1, points))] + [(-1, runs[-1][1])]
        inputs, cuts = map(np.array, zip(*nodes, strict=True))
        place = np.arange(len(nodes))
        return Tree(inputs, cuts, place + 1, place + 2, np.ones(len(nodes), dtype=bool))


def in_points(steps: Sequence[Steps], base: float) -> tuple[Encoder, FlatModels]:
    encoder = Encoder(inputs=tuple(Input(column=each.column) for each in steps))
    return encoder, flat_trees([each.tree(at) for at, each in enumerate(steps)], len(steps), boosted_from=base)


def as_model(schema: Schema, steps: Sequence[Steps], base: float, scale: Points) -> CompiledModel:
    encoder, flat = in_points(steps, base)
    in_log_odds = np.where(flat.input < 0, flat.cut / scale.per_log_odds, flat.cut)
    flat = replace(flat, intercept=(flat.intercept - scale.even) / scale.per_log_odds, cut=in_log_odds)
    return CompiledModel(schema, encoder, flat, points=scale)


def table(
    model: CompiledModel, scale: Points, blanks: Sequence[str], unscored: Mapping[str, Unscored]
) -> Iterator[tuple[str, str, float]]:
    """Field, bin and points, as `read_table` takes them. `blanks` are the fields whose blank is listed."""
    flat = model.flat
    yield "base points", "", round(float(flat.intercept[0]) * scale.per_log_odds + scale.even, 8)
    by_column: dict[int, Steps] = {}
    for input_, (start, stop) in zip(model.encoder.inputs, pairwise([*flat.root, len(flat.cut)]), strict=True):
        cuts = flat.cut[start:stop]
        is_leaf = flat.input[start:stop] < 0
        blank, *points = np.round(cuts[is_leaf] * scale.per_log_odds, 8).tolist()
        steps = Steps(input_.column, list(zip([*cuts[~is_leaf][1:].tolist(), math.inf], points, strict=True)), blank)
        if steps.column in by_column:  # PMML can have several characteristics for one field
            steps = steps.plus(by_column[steps.column])
        by_column[steps.column] = steps
    for steps in by_column.values():
        field = model.schema.fields[steps.column]
        for text, given in _bins(field, steps, unscored.get(field.name, Unscored()), field.name in blanks):
            yield field.name, text, given + 0  # which turns -0.0 into 0.0


def _bins(field: Field, steps: Steps, unscored: Unscored, with_blank: bool) -> Iterator[tuple[str, float]]:
    """Every code is listed, so that the table leaves nothing open."""
    if field.levels:
        yield from ((code, steps.at(place)) for place, code in enumerate(field.codes))
    else:
        yield from _ranges(field, steps, unscored)
        for code in field.kept_codes:
            if not unscored.holds(code):
                yield str(field.decode(code)), steps.at(code)
    if with_blank:
        is_taken = level_finder(field)
        blank = next(word for word in ("missing", "(blank)", "_missing_") if not is_taken(word))
        yield "; ".join([blank, *(str(field.decode(code)) for code in field.special_codes)]), steps.blank


def _ranges(field: Field, steps: Steps, unscored: Unscored) -> Iterator[tuple[str, float]]:
    """They start at "[-inf", since a table that starts at "(-inf" may have rounded its edges."""
    bare = unscored.stretches
    ends = {end for end, _ in steps.runs}
    ends |= {end for low, high in bare for end in (math.nextafter(low, -math.inf), high) if abs(end) < _FARTHEST}
    pieces: list[tuple[float, float | None]] = []
    for before, end in pairwise([-math.inf, *sorted(ends)]):
        if end in field.kept_codes and math.nextafter(before, math.inf) == end:
            continue
        is_bare = any(low <= min(end, _FARTHEST) <= high for low, high in bare)
        pieces.append((end, None if is_bare else steps.at(end)))
    opening = "[-inf"
    for points, run in groupby(pieces, itemgetter(1)):
        end = list(run)[-1][0]
        edge = min(end, math.nextafter(end, math.inf), key=lambda number: len(repr(number)))
        shown = repr(edge + 0.0).removesuffix(".0")
        closing, following = ("]", "(") if edge == end < math.inf else (")", "[")
        if points is not None:
            yield f"{opening}, {shown}{closing}", points
        opening = following + shown
