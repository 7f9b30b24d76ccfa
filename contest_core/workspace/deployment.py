"""One named model of a workspace, with all that is trained or worked out once for it."""

import logging
import threading
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from contest_core.advice.typicality import Repayers
from contest_core.datasets import Dataset, ModelSpec
from contest_core.datasets.dataset import Holdout
from contest_core.datasets.holdout import with_holdout
from contest_core.evidence.likeness import less_skill, other_approvals
from contest_core.evidence.multiplicity import Vote
from contest_core.evidence.overruling import DRAWS, RetrainedModels
from contest_core.evidence.track_record import TrackRecord
from contest_core.models import CompiledModel, Decision, Panel, Scorer
from contest_core.models.encoder import Encoder, alphabetical, one_hot
from contest_core.models.foreign.layout import ForeignModel
from contest_core.models.process import Process, Recipe, mixed_process
from contest_core.models.training import Progress, fit, train_panel
from contest_core.rules import Rule, read_rules
from contest_core.schema import Array, Flags, Schema, Space
from contest_core.store.models import Stored, load, load_or_train
from contest_core.workspace import packing

if TYPE_CHECKING:
    from contest_core.models.foreign.cloning import LenderRecipe

RIVALS = 200
TRAINING, HOLDOUT = "training.npz", "holdout.npz"
#: The origin of a row that a review of the first release added, which may be any dispute or none.
UNKNOWN_CASE = "?"
MOST_TEST_ROWS = 2000
PanelName = Literal["rivals", "retrained"]
PANEL_FILES: dict[PanelName, str] = {"rivals": "rivals.npz", "retrained": "witnesses.npz"}
log = logging.getLogger(__name__)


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
    #: Models trained so far and in all, for each panel that this process is training.
    progress: dict[PanelName, tuple[int, int]] = field(default_factory=dict)
    training_failed: bool = False
    _panels: dict[PanelName, Panel] = field(default_factory=dict)
    _unlike: dict[tuple[PanelName, float], str] = field(default_factory=dict)
    _background: threading.Lock = field(default_factory=threading.Lock)

    def __post_init__(self) -> None:
        if self.spec.imported:
            self.dataset = self.dataset.taking_blanks(self.spec.blanks)
        if not self.dataset.holdout and (self.folder / HOLDOUT).exists():
            self.dataset = with_holdout(self.dataset, Holdout(**load(self.folder / HOLDOUT).arrays))

    def __getstate__(self) -> dict[str, object]:
        """For an audit's workers: the models themselves, with no file to go back to."""
        loaded = {name: getattr(self, name) for name in ("name", "spec", "dataset", "model", "space", "training")}
        return loaded | {"_panels": {"rivals": self.rivals}, "_unlike": self._unlike}

    @property
    def schema(self) -> Schema:
        return self.dataset.schema

    @property
    def stand_ins(self) -> bool:
        return self.spec.rivals == "stand_ins"

    @cached_property
    def starter_rules(self) -> tuple[Rule, ...]:
        return read_rules(self.dataset.about.rules, self.schema)

    @cached_property
    def space(self) -> Space:
        return self.dataset.space(self.dataset.split[0])

    @cached_property
    def _reviewed(self) -> dict[str, Any]:
        return load(self.folder / TRAINING).arrays if (self.folder / TRAINING).exists() else {}

    @cached_property
    def training(self) -> Space:
        """What the model and its rivals learn from: the training rows, unless a review has changed them."""
        return Space(self.schema, self._reviewed["rows"], self._reviewed["repaid"]) if self._reviewed else self.space

    @cached_property
    def origins(self) -> NDArray[np.str_]:
        """For each of those rows, the reference of the dispute that it was made from, if any."""
        added = np.arange(len(self.training.rows)) >= len(self.space.rows)
        return self._reviewed.get("origins", np.where(added, UNKNOWN_CASE, ""))

    @cached_property
    def test(self) -> Space:
        return self.dataset.space(self.dataset.split[1][:MOST_TEST_ROWS])

    @cached_property
    def fields(self) -> tuple[str, ...]:
        """The fields that the model is shown."""
        return tuple(name for name in self.schema.names if name not in (*self.spec.without, *self.spec.evidence))

    @cached_property
    def _stored(self) -> Stored:
        path = self.folder / "model.npz"
        first_draw = not (self.spec.imported or (self.folder / TRAINING).exists())
        return load_or_train(path, self._first_draw) if first_draw else load(path)

    @cached_property
    def model(self) -> Scorer:
        return packing.unpack_model(self._stored, self.space)

    @property
    def compiled(self) -> CompiledModel:
        if not isinstance(self.model, CompiledModel):
            raise TypeError(f"{self.name} is a black box.")
        return self.model

    @cached_property
    def process(self) -> Process:
        return Process.model_validate(self._stored.header["process"])

    @cached_property
    def recipe(self) -> Recipe:
        """The deployed model's; for an imported one, the draw that the process's other draws must match."""
        return Recipe.model_validate(self._stored.header["recipe"])

    @property
    def has_lender_recipe(self) -> bool:
        return (self.folder / "recipe.npz").exists()

    @cached_property
    def lender_recipe(self) -> "LenderRecipe":
        return packing.unpack_recipe(load(self.folder / "recipe.npz"), self.schema)

    @property
    def rivals(self) -> Panel:
        return self._panel("rivals")

    @property
    def retrained(self) -> RetrainedModels:
        return RetrainedModels(self._panel("retrained"), self.space, self.spec.evidence)

    @cached_property
    def test_scores(self) -> Array:
        return self.model.score(self.test.rows)

    @cached_property
    def track_record(self) -> TrackRecord:
        return TrackRecord(self.test_scores, self.rivals.scores(self.test.rows), self.test.repaid)

    def unlike(self, panel: PanelName, threshold: float) -> str:
        """Why these models cannot stand for this one, if so. Draws from Contest's own training always can."""
        if not self.spec.imported:
            return ""
        if (panel, threshold) not in self._unlike:
            record = TrackRecord(self.test_scores, self._panel(panel).scores(self.test.rows), self.test.repaid)
            skill = less_skill(record, threshold) if panel == "rivals" else ""
            flattered = "" if self.dataset.holdout else " That model may have learned from these very borrowers."
            self._unlike[panel, threshold] = skill + flattered if skill else other_approvals(record, threshold)
        return self._unlike[panel, threshold]

    def vote(self, point: Array, decision: Decision, scores: Array | None = None) -> Vote:
        """`scores` are the rivals', if they are known already."""
        scores = self.rivals.scores(point[None])[:, 0] if scores is None else scores
        return Vote(scores, self.rivals.families, decision, self.stand_ins, self.unlike("rivals", decision.threshold))

    @cached_property
    def repayers(self) -> Repayers:
        return Repayers(self.space, self.model.columns)

    def memorised(self, point: Array) -> bool:
        """Whether this record is a training row, however it arrived."""
        rows = self.training.rows
        for column, value in enumerate(point):
            if not np.isnan(value):
                rows = rows[rows[:, column] == value]
            elif self.schema.names[column] in self.fields:
                rows = rows[np.isnan(rows[:, column])]
        return bool(len(rows))

    def is_trained(self, panel: PanelName) -> bool:
        return (panel == "retrained" and not self.spec.evidence) or (self.folder / PANEL_FILES[panel]).exists()

    def train(self) -> None:
        """Train all that is missing."""
        _ = self.model
        for panel in ("rivals", "retrained"):
            if not self.is_trained(panel):
                self._panel(panel)

    def train_in_background(self) -> None:
        """Start on the panels that are missing, unless that is under way. A run that failed is tried again."""
        missing = not (self.is_trained("rivals") and self.is_trained("retrained"))
        if missing and self._background.acquire(blocking=False):
            self.training_failed = False
            threading.Thread(target=self._train_quietly, daemon=True).start()

    def _train_quietly(self) -> None:
        try:
            self.train()
        except Exception:
            log.exception("Training the rivals of %s failed", self.name)
            self.training_failed = True
        finally:
            self._background.release()

    def encoder(self, names: tuple[str, ...]) -> Encoder:
        columns = [column for column, name in enumerate(self.schema.names) if name in names]
        table = self.spec.alphabetical
        return alphabetical(self.space, columns, table) if table else one_hot(self.space, columns)

    def fitted(self, process: Process, recipe: Recipe) -> Stored:
        encoder = self.encoder(self.fields)
        flat = fit(recipe, encoder.transform(self.training.rows), self.training.repaid)
        return packing.pack_model(CompiledModel(self.schema, encoder, flat), self.space, process, recipe)

    @property
    def why_not_refitted(self) -> str:
        if not self.spec.imported or self.has_lender_recipe:
            return ""
        if self.spec.rivals == "recipe":
            return f"Model “{self.name}” is a network from the recourse lab, which only the lab can train."
        return (
            f"Model “{self.name}” was trained elsewhere, and Contest cannot train it again: it has the scores, but no "
            "recipe that it can run. A scikit-learn or LightGBM file brings its recipe along."
        )

    def refit(self, rows: Array, repaid: Flags) -> CompiledModel | ForeignModel:
        """This model's own recipe, on other rows."""
        if self.spec.imported:
            return replace(self.lender_recipe.fit(rows, repaid, seed=0), columns=self.model.columns)
        encoder = self.encoder(self.fields)
        return CompiledModel(self.schema, encoder, fit(self.recipe, encoder.transform(rows), repaid), passing=True)

    def packed(self, refitted: CompiledModel | ForeignModel) -> dict[str, Stored]:
        """The files of a new version that has this one's recipe."""
        from contest_core.models.foreign.compiling import compile_model

        model = refitted if isinstance(refitted, CompiledModel) else compile_model(refitted, self.space) or refitted
        files = {"model": packing.pack_model(model, self.space, self.process, self.recipe)}
        return files | ({"recipe": load(self.folder / "recipe.npz")} if self.spec.imported else {})

    def _first_draw(self) -> Stored:
        if self.spec.tree is None:
            process = mixed_process(len(self.space.rows))
            return self.fitted(process, process.first(self.spec.family))
        process = Process(families={"tree": {k: v for k, v in self.spec.tree.items() if k != "random_state"}})
        return self.fitted(process, Recipe(family="tree", settings=dict(self.spec.tree)))

    def _panel(self, name: PanelName) -> Panel:
        if name not in self._panels:
            path = self.folder / PANEL_FILES[name]
            from_lab = name == "rivals" and self.spec.rivals == "recipe" and not self.has_lender_recipe
            stored = (
                load(path) if from_lab else load_or_train(path, lambda: packing.pack_panel(self._train_panel(name)))
            )
            self._panels[name] = packing.unpack_panel(stored, self.schema)
        return self._panels[name]

    def _train_panel(self, name: PanelName) -> Panel:
        def report(done: int, total: int) -> None:
            self.progress[name] = done, total
            if self.on_progress:
                self.on_progress(done, total)

        if name == "rivals" and self.spec.rivals == "recipe":
            from contest_core.models.foreign.cloning import affordable, clone_panel

            return clone_panel(self.lender_recipe, self.training, affordable(self.model, RIVALS), report)
        size, more = (RIVALS, ()) if name == "rivals" else (DRAWS, self.spec.evidence)
        return train_panel(self.process, self.recipe, self.encoder((*self.fields, *more)), self.training, size, report)
