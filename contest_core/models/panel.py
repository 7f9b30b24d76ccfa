"""Many models from one process, which vote on a person together."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

from contest_core.models.encoder import Encoder
from contest_core.models.process import Family, Recipe
from contest_core.schema import Array, Frozen


class Members(Protocol):
    """`FlatModels`, or black boxes that act like them."""

    def __len__(self) -> int: ...

    def score(self, inputs: Array, first: int | None = None) -> Array: ...

    def arrays(self) -> dict[str, Any]: ...


class Selection(Frozen):
    """How a panel's models were chosen."""

    recipes: tuple[Recipe, ...]
    #: AUC on the held-out fifth of the training rows: of each model kept, and of the deployed recipe.
    holdout_auc: tuple[float, ...]
    reference_auc: float
    drawn: int
    #: Whether each learned from a resample of the training rows, since the recipe has no randomness.
    resampled: bool = False


@dataclass(frozen=True, eq=False)
class Panel:
    encoder: Encoder
    flat: Members
    selection: Selection

    def __len__(self) -> int:
        return len(self.flat)

    @cached_property
    def families(self) -> tuple[Family, ...]:
        return tuple(recipe.family for recipe in self.selection.recipes)

    def scores(self, rows: Array, first: int | None = None) -> Array:
        """One row of scores for each model."""
        return self.flat.score(self.encoder.transform(rows), first)
