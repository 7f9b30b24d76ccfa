"""Rivals that an analyst has fitted. Unless all can be copied into plain data, their libraries score them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from contest_core.datasets import Dataset
from contest_core.errors import InputError
from contest_core.models.copies import panel_of, whole_rows
from contest_core.models.foreign.adapters import Foreign
from contest_core.models.foreign.compiling import compile_model
from contest_core.models.foreign.doubts import Stated
from contest_core.models.foreign.fitting import fit_to
from contest_core.models.foreign.layout import ForeignModel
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
        files = [model.foreign.stored()[1] for model in self.models]
        return {f"rival_{at}": np.frombuffer(content, np.uint8) for at, content in enumerate(files)}


def given_panel(rivals: Sequence[Foreign], deployed: ForeignModel, dataset: Dataset, stated: Stated) -> Panel:
    """A rival that is shown more than the model would be no second opinion, but new evidence."""
    members = []
    copies = []
    space = dataset.space(dataset.split[0])
    scored = dict[bytes, int]()
    for number, rival in enumerate(rivals, 1):
        with _naming(number):
            member = fit_to(rival, dataset, replace(stated, lines=()), None, [])
            if more := sorted({*member.columns} - {*deployed.columns}):
                raise InputError(Text("notebook.rival-sees-more", names=[dataset.schema.names[at] for at in more]))
            twin = scored.setdefault(member.score(space.rows[:2000]).round(12).tobytes(), number)
            if twin != number:
                raise InputError(Text("notebook.rival-twice", number=twin))
        members.append(member)
        if copy := compile_model(member, space, checked=100):
            copies.append(copy)
    recipes = (Recipe(family="given", settings={}),) * len(members)
    selection = Selection(recipes=recipes, holdout_auc=(), reference_auc=0, drawn=len(members))
    if len(copies) == len(members):
        return panel_of(copies, selection)
    for number, rival in enumerate(rivals, 1):
        with _naming(number):
            if not rival.stored()[1]:
                raise InputError(Text("notebook.rival-not-storable"))
    return Panel(whole_rows(dataset.schema), GivenRivals(members), selection)


@contextmanager
def _naming(number: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(*(Text("notebook.rival", number=number, fault=each) for each in error.problems)) from None
