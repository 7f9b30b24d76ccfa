"""The forms in which a lender's model is kept as plain data, alone and as rivals."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from contest_core.models.binned import BinnedModel
from contest_core.models.compiled import CompiledModel
from contest_core.models.encoder import Encoder, Input
from contest_core.models.flat import FlatModels
from contest_core.models.joining import blanked_codes, on_shared_inputs, shared_encoder
from contest_core.models.panel import Panel, Selection
from contest_core.models.symmetric import SymmetricTrees
from contest_core.schema import Array, Schema

Copy = CompiledModel | BinnedModel | SymmetricTrees


def arrays_of(copy: Copy) -> dict[str, Any]:
    return copy.flat.arrays() if isinstance(copy, CompiledModel) else copy.arrays()


@dataclass(frozen=True, eq=False)
class Copies:
    """Rivals that do not fit into one `FlatModels`."""

    models: Sequence[Copy]

    def __len__(self) -> int:
        return len(self.models)

    def score(self, inputs: Array, first: int | None = None) -> Array:
        return np.array([model.score(inputs) for model in self.models[:first]])

    def arrays(self) -> dict[str, Any]:
        return {f"{at}.{name}": part for at, model in enumerate(self.models) for name, part in arrays_of(model).items()}


def whole_rows(schema: Schema) -> Encoder:
    """For rivals that each encode a row in their own way."""
    return Encoder(inputs=tuple(Input(column=column) for column in range(len(schema.fields))))


def panel_of(copies: Sequence[Copy], selection: Selection) -> Panel:
    schema = copies[0].schema
    compiled = [copy for copy in copies if isinstance(copy, CompiledModel)]
    forms = [(bool(copy.trees), blanked_codes(copy.encoder)) for copy in compiled]
    if len(compiled) < len(copies) or any(form != forms[0] for form in forms):
        return Panel(whole_rows(schema), Copies(copies), selection)
    trees, codes = forms[0]
    joined = FlatModels.join([on_shared_inputs(copy) for copy in compiled])
    return Panel(shared_encoder(schema, trees=trees, codes=codes), joined, selection)
