"""One named model of a workspace, with all that is trained or worked out once for it."""

import logging
import threading
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np

from contest_core.advice.typicality import Repayers
from contest_core.datasets import Dataset, ModelSpec
from contest_core.evidence.overruling import DRAWS, Witnesses
from contest_core.evidence.track_record import TrackRecord
from contest_core.models import CompiledModel, Panel
from contest_core.models.encoder import Encoder, alphabetical, one_hot
from contest_core.models.panel import Selection
from contest_core.models.process import Process, Recipe, mixed_process
from contest_core.models.training import Progress, fit, train_panel
from contest_core.schema import Array, Schema, Space
from contest_core.store.models import Stored, load_or_train

RIVALS = 200
MOST_TEST_ROWS = 2000
PanelName = Literal["rivals", "witnesses"]
log = logging.getLogger(__name__)


@dataclass(eq=False)
class Deployment:
    name: str
    spec: ModelSpec
    dataset: Dataset
    folder: Path
    #: Told of training as it goes.
    on_progress: Progress | None = None
    #: Models trained so far and in all, for each panel that this process is training.
    progress: dict[PanelName, tuple[int, int]] = field(default_factory=dict)
    training_failed: bool = False
    _panels: dict[PanelName, Panel] = field(default_factory=dict)
    _background: threading.Lock = field(default_factory=threading.Lock)

    @property
    def schema(self) -> Schema:
        return self.dataset.schema

    @cached_property
    def space(self) -> Space:
        return self.dataset.space(self.dataset.split[0])

    @cached_property
    def test(self) -> Space:
        return self.dataset.space(self.dataset.split[1][:MOST_TEST_ROWS])

    @cached_property
    def fields(self) -> tuple[str, ...]:
        """The fields that the model is shown."""
        return tuple(name for name in self.schema.names if name not in (*self.spec.without, *self.spec.evidence))

    @cached_property
    def _stored(self) -> Stored:
        return load_or_train(self.folder / "model.npz", self._train_model)

    @cached_property
    def model(self) -> CompiledModel:
        bank, header = self._stored
        return CompiledModel(self.schema, Encoder.model_validate(header["encoder"]), bank)

    @cached_property
    def process(self) -> Process:
        return Process.model_validate(self._stored[1]["process"])

    @cached_property
    def recipe(self) -> Recipe:
        return Recipe.model_validate(self._stored[1]["recipe"])

    @property
    def rivals(self) -> Panel:
        return self._panel("rivals")

    @property
    def witnesses(self) -> Witnesses:
        return Witnesses(self._panel("witnesses"), self.space, self.spec.evidence)

    @cached_property
    def test_scores(self) -> Array:
        return self.model.score(self.test.rows)

    @cached_property
    def track_record(self) -> TrackRecord:
        return TrackRecord(self.test_scores, self.rivals.scores(self.test.rows), self.test.repaid)

    @cached_property
    def repayers(self) -> Repayers:
        return Repayers(self.space, self.model.columns)

    def memorised(self, point: Array) -> bool:
        """Whether this record is a training row, however it arrived."""
        columns = [c for c, f in enumerate(self.schema.fields) if f.name in self.fields or not np.isnan(point[c])]
        rows, own = self.space.rows[:, columns], point[columns]
        return bool(((rows == own) | (np.isnan(rows) & np.isnan(own))).all(axis=1).any())

    def is_trained(self, panel: PanelName) -> bool:
        return (panel == "witnesses" and not self.spec.evidence) or (self.folder / f"{panel}.npz").exists()

    def train_in_background(self) -> None:
        """Start on the panels that are missing, unless that has been started."""
        missing: list[PanelName] = [panel for panel in ("rivals", "witnesses") if not self.is_trained(panel)]
        if missing and not self.training_failed and self._background.acquire(blocking=False):
            threading.Thread(target=self._train_panels, args=[missing], daemon=True).start()

    def _train_panels(self, panels: list[PanelName]) -> None:
        try:
            for panel in panels:
                self._panel(panel)
        except Exception:
            log.exception("Training the rivals of %s failed", self.name)
            self.training_failed = True
        finally:
            self._background.release()

    def _encoder(self, names: tuple[str, ...]) -> Encoder:
        columns = [column for column, name in enumerate(self.schema.names) if name in names]
        table = self.spec.alphabetical
        return alphabetical(self.space, columns, table) if table else one_hot(self.space, columns)

    def _train_model(self) -> Stored:
        if self.spec.tree is None:
            process = mixed_process()
            recipe = process.first(self.spec.family)
        else:
            process = Process(families={"tree": {k: v for k, v in self.spec.tree.items() if k != "random_state"}})
            recipe = Recipe(family="tree", settings=dict(self.spec.tree))
        encoder = self._encoder(self.fields)
        header = {"encoder": encoder.model_dump(), "process": process.model_dump(), "recipe": recipe.model_dump()}
        return fit(recipe, encoder.transform(self.space.rows), self.space.repaid), header

    def _panel(self, name: PanelName) -> Panel:
        if name not in self._panels:
            bank, header = load_or_train(self.folder / f"{name}.npz", lambda: self._train_panel(name))
            encoder, selection = (
                Encoder.model_validate(header["encoder"]),
                Selection.model_validate(header["selection"]),
            )
            self._panels[name] = Panel(encoder, bank, selection)
        return self._panels[name]

    def _train_panel(self, name: PanelName) -> Stored:
        def report(done: int, total: int) -> None:
            self.progress[name] = done, total
            if self.on_progress:
                self.on_progress(done, total)

        encoder = self.model.encoder if name == "rivals" else self._encoder((*self.fields, *self.spec.evidence))
        size = RIVALS if name == "rivals" else DRAWS
        panel = train_panel(self.process, self.recipe, encoder, self.space, size, report)
        return panel.bank, {"encoder": encoder.model_dump(), "selection": panel.selection.model_dump()}
