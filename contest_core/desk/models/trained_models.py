"""A model or scorecard that Contest trains itself."""

from dataclasses import replace

import numpy as np

from contest_core.datasets import Dataset, review
from contest_core.desk.acting import Desk, allowed
from contest_core.desk.models import keeping, new_scorecards, policies
from contest_core.desk.models.orders import Order
from contest_core.errors import InputError
from contest_core.models.foreign import deciding
from contest_core.models.process import Process
from contest_core.models.scorecards import learning
from contest_core.models.training import Progress
from contest_core.wording import Text
from contest_core.workspace import packing
from contest_core.workspace.deployment import Deployment


@allowed("admin")
def train(
    desk: Desk, dataset: Dataset, order: Order, process: Process, progress: Progress | None
) -> tuple[str, list[str]]:
    """Gives the version's name, and what the lender should know."""
    shown = [field.name for field in dataset.schema.fields if field.use == "model"]
    if dataset.is_built_in:  # its fields are open to the paper's models, which see sex and nationality
        shown = [name for name in shown if name not in dataset.about.models["standard"].without]
    notes = list(review.on_inputs(dataset.about, shown))
    if order.scorecard:
        return _train_card(desk, dataset, order, shown, progress), notes
    recipe = process.first(next(iter(process.families)))
    spec = keeping.spec_of(dataset, shown, order, summary=Text(f"versions.trained.{recipe.family}"))
    name = keeping.store(
        desk, order.name, spec, dataset, lambda new: {"model": new.fitting.fitted(process, recipe)}, progress
    )
    return name, notes


def _train_card(desk: Desk, dataset: Dataset, order: Order, shown: list[str], progress: Progress | None) -> str:
    """Without a cut-off, it approves the points that stand for a chance above the threshold."""
    if order.cutoff is None and not 0 < order.threshold < 1:
        raise InputError(Text("scorecards.cutoff-needed"))
    if order.cutoff is not None and order.threshold != deciding.DEFAULT:
        raise InputError(Text("scorecards.threshold-with-card"))
    cutoff = float(np.floor(learning.SCALE.of(order.threshold)) + 1) if order.cutoff is None else order.cutoff
    about = {"summary": Text("versions.trained.card"), "rivals": "cards", "cutoff": cutoff}
    trial = Deployment("", keeping.spec_of(dataset, shown, order, **about), dataset, desk.workspace.models)
    stored = trial.fitting.first_draw()
    points = learning.SCALE.of(packing.unpack_model(stored, trial.space).score(dataset.rows))
    order = replace(order, threshold=new_scorecards.threshold_for(learning.SCALE, cutoff, points))
    policies.check_band(order.policy, cutoff, points)
    spec = keeping.spec_of(dataset, shown, order, **about)
    return keeping.store(desk, order.name, spec, dataset, lambda _: {"model": stored}, progress)
