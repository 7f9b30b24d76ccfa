"""Load a deployment's rivals and retrained models, or train them."""

import logging
import threading
from pathlib import Path
from typing import get_args

from contest_core.datasets import ModelSpec
from contest_core.judging.evidence.other_models import PanelName
from contest_core.judging.evidence.overruling import DRAWS
from contest_core.models import Panel
from contest_core.models.training import Progress, resampled_panel, train_panel
from contest_core.schema import Space
from contest_core.store.models import header_of, load, load_or_train
from contest_core.workspace import packing
from contest_core.workspace.fitting import Fitting

RIVALS = 200
FILES: dict[PanelName, str] = {"rivals": "rivals.npz", "retrained": "witnesses.npz"}


def rival_count(spec: ModelSpec) -> int:
    return spec.rival_count or RIVALS


def has_resampled_rivals(folder: Path) -> bool:
    """Without loading or training them."""
    return bool(header_of(folder / FILES["rivals"]).get("selection", {}).get("resampled"))


class Panels:
    def __init__(self, fitting: Fitting) -> None:
        #: Models trained so far and in all, for each panel that this process is training.
        self.progress: dict[PanelName, tuple[int, int]] = {}
        self.failed = False
        self._fitting = fitting
        self._deployment = fitting.deployment
        self._background = threading.Lock()
        self._loaded: dict[PanelName, Panel] = {}

    def get(self, name: PanelName) -> Panel:
        if name not in self._loaded:
            path = self._deployment.folder / FILES[name]
            given = self._deployment.spec.rivals == "given"
            if name == "rivals" and (given or self._fitting.is_from_lab):
                stored = load(path)
            else:
                stored = load_or_train(path, lambda: packing.pack_panel(self._trained(name)))
            self._loaded[name] = packing.unpack_panel(stored, self._deployment.schema)
        return self._loaded[name]

    def missing(self) -> list[PanelName]:
        needed = get_args(PanelName) if self._deployment.spec.evidence else ("rivals",)
        return [name for name in needed if not (self._deployment.folder / FILES[name]).exists()]

    def train(self) -> None:
        """Train the model, and all else that is missing."""
        _ = self._deployment.model
        for name in self.missing():
            self.get(name)

    def train_in_background(self) -> None:
        """Start on the panels that are missing, unless that is under way. A run that failed is tried again."""
        if self.missing() and self._background.acquire(blocking=False):
            self.failed = False
            threading.Thread(target=self._train_quietly, daemon=True).start()

    def _train_quietly(self) -> None:
        try:
            self.train()
        except Exception:
            logging.getLogger(__name__).exception("Training the rivals of %s failed", self._deployment.name)
            self.failed = True
        finally:
            self._background.release()

    def _trained(self, name: PanelName) -> Panel:
        deployment = self._deployment

        def report(done: int, total: int) -> None:
            self.progress[name] = done, total
            if deployment.on_progress:
                deployment.on_progress(done, total)

        size = rival_count(deployment.spec) if name == "rivals" else DRAWS
        return self.trained_on(name, deployment.training, min(size, deployment.panel_size or size), report)

    def trained_on(self, name: PanelName, training: Space, size: int, report: Progress | None = None) -> Panel:
        """Models like those of the panel `name`, from any rows. They are not kept."""
        deployment = self._deployment
        fitting = self._fitting
        if name == "rivals" and deployment.spec.rivals == "recipe" and fitting.has_lender_recipe:
            from contest_core.models.foreign.cloning import affordable, clone_panel

            return clone_panel(fitting.lender_recipe, training, affordable(deployment.model, size), report)
        shown = deployment.inputs
        if name == "retrained":
            shown = (*shown, *deployment.spec.evidence)
        if deployment.spec.rivals == "cards":
            return fitting.card_recipe(shown).panel(training, size, report)
        encoder = fitting.encoder(shown)
        may_resample = name == "rivals" and deployment.spec.tree is None  # the paper's trees keep the paper's rivals
        if may_resample and (panel := resampled_panel(fitting.process, encoder, training, size, report)):
            return panel
        return train_panel(fitting.process, fitting.recipe, encoder, training, size, report)
