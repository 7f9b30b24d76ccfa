"""Rivals that an analyst has fitted. Unless all can be copied into one `FlatModels`, their libraries score them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from contest_core.datasets import Dataset
from contest_core.errors import InputError
from contest_core.models.encoder import Encoder, Input
from contest_core.models.flat import FlatModels
from contest_core.models.foreign.adapters import Foreign
from contest_core.models.foreign.compiling import compile_model
from contest_core.models.foreign.fitting import fit_to
from contest_core.models.foreign.layout import ForeignModel
from contest_core.models.joining import on_shared_inputs, shared_encoder
from contest_core.models.panel import Panel, Selection
from contest_core.models.process import Recipe
from contest_core.schema import Array
from contest_core.wording import Text


@dataclass(frozen=True, eq=False)
class GivenRivals:
    models: list[ForeignModel]

    def __len__(self) -> int:
        return len(self.models)

    def score(self, inputs: Array, first: int | None = None) -> Array:
        return np.array([model.score(inputs) for model in self.models[:first]])

    def arrays(self) -> dict[str, Any]:
        return {f"rival_{at}": np.frombuffer(model.foreign.dump(), np.uint8) for at, model in enumerate(self.models)}


def given_panel(rivals: Sequence[Foreign], deployed: ForeignModel, dataset: Dataset, good_class: str | None) -> Panel:
    """A rival that is shown more than the model would be no second opinion, but new evidence."""
    members = []
    space = dataset.space(dataset.split[0])
    scored = dict[bytes, int]()
    for number, rival in enumerate(rivals, 1):
        try:
            if not rival.dump():
                raise InputError(Text("notebook.rival-not-storable"))
            members.append(member := fit_to(rival, dataset, good_class, None, []))
            if more := sorted({*member.columns} - {*deployed.columns}):
                raise InputError(Text("notebook.rival-sees-more", names=[dataset.schema.names[at] for at in more]))
            if (twin := scored.setdefault(member.score(space.rows[:2000]).round(12).tobytes(), number)) != number:
                raise InputError(Text("notebook.rival-twice", number=twin))
        except InputError as error:
            raise InputError(*(Text("notebook.rival", number=number, fault=each) for each in error.problems)) from None
    recipes = (Recipe(family="given", settings={}),) * len(members)
    selection = Selection(recipes=recipes, holdout_auc=(), reference_auc=0, drawn=len(members))
    copies = [copy for member in members if (copy := compile_model(member, space, checked=100))]
    if len(copies) == len(members) and len({bool(copy.trees) for copy in copies}) == 1:
        joined = FlatModels.join([on_shared_inputs(copy) for copy in copies])
        return Panel(shared_encoder(space.schema, trees=bool(copies[0].trees)), joined, selection)
    whole = Encoder(inputs=tuple(Input(column=column) for column in range(len(dataset.schema.fields))))
    return Panel(whole, GivenRivals(members), selection)
