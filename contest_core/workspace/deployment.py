"""One named model of a workspace, with all that is trained or worked out once for it."""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from contest_core.advice.typicality import Repayers
from contest_core.datasets import Dataset, ModelSpec
from contest_core.datasets.dataset import Holdout, Rows
from contest_core.datasets.holdout import with_holdout
from contest_core.datasets.identity import own_row
from contest_core.judging.evidence.other_models import OtherModels, PanelName
from contest_core.judging.rules import Rule, read_rules
from contest_core.models import CompiledModel, Scorer
from contest_core.models.training import Progress
from contest_core.schema import Applicant, Array, Flags, Schema, Space
from contest_core.schema.relations import Relation
from contest_core.schema.space import Spread
from contest_core.store.files import write
from contest_core.store.models import Stored, load, load_or_train
from contest_core.workspace import packing
from contest_core.workspace.fitting import Fitting
from contest_core.workspace.panels import Panels

TRAINING = "training.npz"
HOLDOUT = "holdout.npz"
_ASKING = "asking.json"
#: The origin of a row that a review of the first release added, which may be any dispute or none.
UNKNOWN_CASE = "?"
MOST_TEST_ROWS = 2000


def pack_training(rows: Array, repaid: Flags, origins: NDArray[np.str_]) -> Stored:
    return Stored({"rows": rows, "repaid": repaid, "origins": origins}, {})


@dataclass(eq=False)
class Deployment:
    name: str
    spec: ModelSpec
    dataset: Dataset
    folder: Path
    #: Told of training as it goes.
    on_progress: Progress | None = None
    #: By field name, how often the desk has promised a correction.
    often_wrong: Callable[[], Mapping[str, int]] = dict
    #: Where fewer than usual will do.
    panel_size: int | None = None

    def __post_init__(self) -> None:
        self._variants: dict[object, Deployment] = {}
        self.fitting = Fitting(self)
        self.panels = Panels(self.fitting)
        if self.spec.imported:
            self.dataset = self.dataset.taking_blanks(self.spec.blanks).without(self.spec.unscored)
        if not self.dataset.holdout and (self.folder / HOLDOUT).exists():
            self.dataset = with_holdout(self.dataset, Holdout(**load(self.folder / HOLDOUT).arrays))

    def __getstate__(self) -> dict[str, object]:
        """For an audit's workers: the models themselves, with no file to go back to."""
        loaded = {name: getattr(self, name) for name in ("name", "spec", "dataset", "model", "space", "training")}
        return loaded | {"others": self.others.without_files()}

    @property
    def schema(self) -> Schema:
        return self.dataset.schema

    @cached_property
    def starter_rules(self) -> tuple[Rule, ...]:
        return read_rules(self.dataset.about.rules, self.schema)

    @cached_property
    def space(self) -> Space:
        return replace(self.dataset.space(self.dataset.split[0]), relate=self.dataset.applied_relations)

    def measuring_by(self, spread: Spread, relations: tuple[Relation, ...]) -> "Deployment":
        """The same models, with the distance and the relations that a case froze."""
        if (spread, relations) not in self._variants:
            space = replace(self.space, spread=spread, relate=partial(tuple, relations))
            variant = self
            if relations != tuple(self.space.relations) or not np.array_equal(space.scale, self.space.scale):
                variant = replace(self)
                variant.space = space
                variant.model = self.model
                variant.panels = self.panels
            self._variants[spread, relations] = variant
        return self._variants[spread, relations]

    @cached_property
    def _reviewed(self) -> dict[str, Any]:
        if (self.folder / TRAINING).exists():
            return load(self.folder / TRAINING).arrays
        return {}

    @cached_property
    def training(self) -> Space:
        """What the model and its rivals learn from: the training rows, unless a review has changed them."""
        if self._reviewed:
            return Space(self.schema, self._reviewed["rows"], self._reviewed["repaid"])
        return self.space

    @cached_property
    def origins(self) -> NDArray[np.str_]:
        """For each of those rows, the reference of the dispute that it was made from, if any."""
        added = np.arange(len(self.training.rows)) >= len(self.space.rows)
        return self._reviewed.get("origins", np.where(added, UNKNOWN_CASE, ""))

    @cached_property
    def test(self) -> Space:
        return self.dataset.space(self.dataset.split[1][:MOST_TEST_ROWS])

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        """The fields that the model is shown."""
        return tuple(name for name in self.schema.names if name not in (*self.spec.without, *self.spec.evidence))

    @property
    def asked_for(self) -> tuple[str, ...]:
        """The held-back fields, with those first that the last validation found most worth asking for."""
        ranked = []
        with suppress(OSError, ValueError):
            ranked = [name for name in json.loads((self.folder / _ASKING).read_bytes()) if name in self.spec.evidence]
        return tuple(dict.fromkeys([*ranked, *self.spec.evidence]))

    def ask_first_for(self, names: Sequence[str]) -> None:
        write(self.folder / _ASKING, json.dumps(names).encode())

    @cached_property
    def used(self) -> tuple[str, ...]:
        """Those, the fields that the policy looks at, and all that they are worked out from."""
        tests = [rule.test(self.schema) for rule in self.spec.policy.refuse]
        formulas = self.schema.formulas
        named = [self.schema.names[at] for at in formulas if any(test.contains(formulas[at]) for test in tests)]
        return tuple(name for name in self.schema.names if name in (*self.inputs, *self.fields, *named))

    @cached_property
    def fields(self) -> tuple[str, ...]:
        """What a record must state: the used fields that are not derived."""
        columns = self.schema.parts([*map(self.schema.column, self.inputs), *self.spec.policy.columns(self.schema)])
        return tuple(self.schema.names[column] for column in sorted(columns))

    @cached_property
    def stored(self) -> Stored:
        path = self.folder / "model.npz"
        first_draw = not (self.spec.imported or (self.folder / TRAINING).exists())
        if first_draw:
            return load_or_train(path, self.fitting.first_draw)
        return load(path)

    @cached_property
    def model(self) -> Scorer:
        return packing.unpack_model(self.stored, self.space)

    @property
    def compiled(self) -> CompiledModel:
        if not isinstance(self.model, CompiledModel):
            raise TypeError(f"{self.name} is a black box.")
        return self.model

    @cached_property
    def others(self) -> OtherModels:
        return OtherModels(self.model, self.spec, self.space, self.test, bool(self.dataset.holdout), self.panels.get)

    @cached_property
    def repayers(self) -> Repayers:
        return Repayers(self.space, self.others.deciding().columns)

    def is_trained(self, panel: PanelName) -> bool:
        return panel not in self.panels.missing()

    def learned_from(self, applicant: Applicant) -> bool:
        """Whether this person's record is a training row. Somebody else's with the same values does not count."""
        point = self.schema.encode(applicant.values)
        if not len(self._equal(self.training.rows, point)):
            return False
        twins = self._equal(self.dataset.rows, point)
        if not len(twins):  # a review has added the record
            return True
        row = own_row(self.dataset, applicant, twins)
        return row is not None and (len(twins) == 1 or row in self.dataset.split[0])

    def _equal(self, rows: Array, point: Array) -> Rows:
        """The numbers of the rows with these values. A field that is neither stated nor used may hold anything."""
        numbers = np.arange(len(rows))
        for column, value in enumerate(point):
            if not np.isnan(value):
                numbers = numbers[rows[numbers, column] == value]
            elif self.schema.names[column] in self.used:
                numbers = numbers[np.isnan(rows[numbers, column])]
        return numbers
