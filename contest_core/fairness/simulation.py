"""One seed of the paper's experiment: a simulated reviewer who knows every outcome, and four controls."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from contest_core.fairness import loop
from contest_core.fairness.explanation import biased_by, shap_values
from contest_core.fairness.groups import Groups, sides_of
from contest_core.models import CompiledModel, DecisionModel
from contest_core.models.encoder import one_hot
from contest_core.models.process import Recipe
from contest_core.models.training import fit
from contest_core.schema import Array, Flags, Space

Method = Literal["faircaipi", "unchanged", "reweighing", "active_learning", "drop_field"]
METHODS: tuple[Method, ...] = ("faircaipi", "unchanged", "reweighing", "active_learning", "drop_field")
#: The published sizes. Larger data gets more test rows only: 100 answers would be lost among more labelled ones.
LEARNING_ROWS = 700
MOST_TEST_ROWS = 10_000
FOREST = Recipe(family="forest", settings={"n_estimators": 100, "class_weight": "balanced"})


def pool_size(rows: int) -> int:
    return round(loop.POOL_SHARE * min(LEARNING_ROWS, round(0.7 * rows)))


def reweighing(groups: Groups, space: Space) -> Array:
    """Kamiran and Calders's weights, P(group) P(label) / P(group, label). Several fields make a group of each mix."""
    membership = np.array([sides_of(group, space.schema, space.rows).deprived for group in groups]).T

    def share(keys: Array | Flags) -> Array:
        _, places, counts = np.unique(keys, axis=0, return_inverse=True, return_counts=True)
        return counts[places.ravel()] / len(keys)

    return share(membership) * share(space.repaid) / share(np.column_stack([membership, space.repaid]))


@dataclass(frozen=True, eq=False)
class Trial:
    data: Space
    fields: Sequence[str]
    groups: Groups
    rounds: int
    seed: int
    recipe: Recipe = FOREST

    def split(self) -> tuple[Space, Space, Space]:
        """Labelled, pool and test rows, not stratified."""
        count = len(self.data.rows)
        order = np.random.default_rng(self.seed).permutation(count)
        learning = min(LEARNING_ROWS, round(0.7 * count))
        cuts = [learning - pool_size(count), learning, learning + MOST_TEST_ROWS]
        labelled, pool, test, _ = (
            Space(self.data.schema, self.data.rows[p], self.data.repaid[p]) for p in np.split(order, cuts)
        )
        return labelled, pool, test

    def model(self, method: Method) -> DecisionModel:
        labelled, pool, _ = self.split()
        if method == "reweighing":
            return self._fit(labelled, weights=reweighing(self.groups, labelled))
        if method == "drop_field":
            return self._fit(labelled, without=[group.field for group in self.groups])
        if method == "unchanged":
            return self._fit(labelled)
        return self._ask(labelled, pool, method == "faircaipi")

    def _fit(self, space: Space, weights: Array | None = None, without: Sequence[str] = ()) -> DecisionModel:
        encoder = one_hot(self.data, [self.data.schema.column(name) for name in self.fields if name not in without])
        recipe = self.recipe.model_copy(update={"settings": self.recipe.settings | {"random_state": self.seed}})
        flat = fit(recipe, encoder.transform(space.rows), space.repaid, weights)
        return DecisionModel(CompiledModel(space.schema, encoder, flat, passing=True))

    def _ask(self, labelled: Space, pool: Space, corrects_reasons: bool) -> DecisionModel:
        """As published, one counterexample takes the place of the row, so both loops end with as many rows."""
        rng = np.random.default_rng([self.seed, 1])
        left = list(range(len(pool.rows)))
        model = self._fit(labelled)
        for _ in range(self.rounds):
            at = left.pop(loop.most_informative(model, pool.rows[left]))
            point = pool.rows[at]
            repaid = bool(pool.repaid[at])
            rows = point[None]
            if corrects_reasons and model.decide(point).approved == repaid:
                named = biased_by(shap_values(model.scorer, labelled, point), self.groups, labelled.schema, point)
                if faulty := [group for group in self.groups if group.field in named]:
                    rows = loop.across_groups(point, faulty, self.data, rng)[-1:]
            model = self._fit(labelled := loop.with_rows(labelled, rows, repaid))
        return model
