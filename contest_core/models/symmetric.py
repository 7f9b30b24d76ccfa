"""Boosted trees that ask one question at each depth, where a question may be about several fields at once.

CatBoost's are such. Each question is a table of answers, indexed by facts about the row. A fact is the position of a
field's level, or whether a number is above a cut. For one person's levels, only plain splits on numbers remain.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

import numpy as np

from contest_core.models.binned import fingerprint_of
from contest_core.models.compiled import CompiledModel
from contest_core.models.encoder import Encoder
from contest_core.models.flat import Indices, Tree, flat_trees
from contest_core.schema import Array, Flags, Schema

#: An input, its cut, and whether a blank goes left.
Split = tuple[int, float, bool]


@dataclass(frozen=True, eq=False)
class Questions:
    # One entry for each fact. That of a level has no cut.
    input: Indices
    cut: Array
    blank_left: Flags
    # One row for each question: the facts that index its table, padded with strides of 0.
    facts: Indices
    strides: Indices
    first_answer: Indices
    answers: Flags
    # One row for each tree. The answer at depth `d` is bit `d` of the leaf's number.
    asked: Indices
    leaves: Array
    intercept: Array

    def facts_of(self, inputs: Array) -> Indices:
        """A row for each fact."""
        values = inputs.T[self.input]
        above = np.where(np.isnan(values), ~self.blank_left[:, None], values > self.cut[:, None])
        return np.ascontiguousarray(np.where(np.isnan(self.cut)[:, None], values, above), np.int32)


@dataclass(frozen=True, eq=False)
class SymmetricTrees:
    schema: Schema
    encoder: Encoder
    questions: Questions
    _latest: dict[bytes, CompiledModel] = field(default_factory=dict, repr=False)

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint_of(self.schema, self.encoder, self.arrays())

    @property
    def columns(self) -> tuple[int, ...]:
        return self.encoder.columns

    def arrays(self) -> dict[str, Any]:
        return {each.name: getattr(self.questions, each.name) for each in fields(Questions)}

    def score(self, rows: Array) -> Array:
        from contest_core.models.symmetric_kernel import BLOCK, add_leaves

        own = self.questions
        inputs = self.encoder.transform(rows)
        totals = np.full(len(rows), own.intercept[0])
        for start in range(0, len(rows), BLOCK):
            known = own.facts_of(inputs[start : start + BLOCK])
            part = totals[start : start + BLOCK]
            add_leaves(part, known, own.facts, own.strides, own.first_answer, own.answers, own.asked, own.leaves)
        return 1 / (1 + np.exp(-totals))

    def with_levels_of(self, point: Array) -> CompiledModel:
        """Plain trees that score as these do, for every row with this one's levels."""
        own = self.questions
        levels = np.where(np.isnan(own.cut), own.facts_of(self.encoder.transform(point[None]))[:, 0], 0)
        model = self._latest.get(levels.tobytes())
        if model is None:
            starts = own.first_answer + (levels[own.facts] * own.strides).sum(axis=1)
            trees = [self._on_numbers(tree, starts) for tree in range(len(own.asked))]
            flat = flat_trees(trees, len(self.encoder.inputs), boosted_from=float(own.intercept[0]))
            model = CompiledModel(self.schema, self.encoder, flat)
            self._latest.clear()  # its index is large
            self._latest[levels.tobytes()] = model
        return model

    def _on_numbers(self, tree: int, starts: Indices) -> Tree:
        """`starts` has each question's place among the answers, while every number is at or below its cut."""
        own = self.questions
        asked = own.asked[tree]
        strides = np.where(np.isnan(own.cut[own.facts[asked]]), 0, own.strides[asked])
        numeric = np.unique(own.facts[asked][strides > 0])
        cases = np.arange(2 ** len(numeric))
        places = np.tile(starts[asked], (len(cases), 1))
        for bit, fact in enumerate(numeric):
            places += np.outer(cases >> bit & 1, (strides * (own.facts[asked] == fact)).sum(axis=1))
        leaves = own.leaves[tree, own.answers[places] @ 2 ** np.arange(len(asked))]
        return symmetric_tree([(own.input[fact], own.cut[fact], own.blank_left[fact]) for fact in numeric], leaves)


def symmetric_tree(splits: Sequence[Split], leaves: Array) -> Tree:
    """Going right at split `d` sets bit `d` of the leaf's number."""
    from_the_root = np.array(splits[::-1], float).reshape(-1, 3)
    inputs, cuts, blank_left = np.repeat(from_the_root, 2 ** np.arange(len(splits)), axis=0).T
    place = np.arange(len(inputs) + len(leaves))
    return Tree(
        input=np.concatenate([inputs, np.full(len(leaves), -1)]),
        cut=np.concatenate([cuts, leaves]),
        left=2 * place + 1,
        right=2 * place + 2,
        blank_left=np.concatenate([blank_left, np.zeros(len(leaves))]),
    )
