"""The recourse lab on a workspace's data."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from contest_core.datasets import ModelSpec
from contest_core.desk import new_models
from contest_core.desk.access import STAFF, Desk, allowed
from contest_core.explainers.counterfactual import Limit
from contest_core.models.process import mixed_process
from contest_core.models.training import Progress
from contest_core.recourse import rivals
from contest_core.recourse.claims import Study
from contest_core.recourse.wording import MEASURES
from contest_core.recourse.world import World, toy
from contest_core.reports.spreadsheet import csv_bytes
from contest_core.schema import Frozen, Space
from contest_core.store.files import write
from contest_core.workspace import packing

#: Of each study.
KEPT_RUNS = 20


class Run(Frozen):
    """A study's result, with the settings that gave it."""

    format: Literal[1] = 1
    ended: datetime
    settings: str
    lines: list[dict[str, Any]]
    finding: str
    answer: str
    details: list[str]

    def as_csv(self) -> bytes:
        """A figure without a round is the final one."""
        rows = [
            (
                self.settings,
                line.get("generator") or line["training"],
                measure,
                round_ or "",
                *figures[measure].values(),
            )
            for line in self.lines
            for round_, figures in enumerate([line, *line.get("by_round", ())])
            for measure in MEASURES
            if measure in figures
        ]
        return csv_bytes([("settings", "method", "measure", "round", "mean", "low", "high"), *rows])


@allowed(*STAFF)
def keep(desk: Desk, study: str, settings: str, result: Study) -> None:
    words = {name: getattr(result, name) for name in ("lines", "finding", "answer", "details")}
    run = Run(ended=desk.clock(), settings=settings, **words)
    write(desk.workspace.path / "lab" / f"{study}-{run.ended:%Y%m%d-%H%M%S-%f}.json", run.model_dump_json().encode())
    for path in _files(desk, study)[KEPT_RUNS:]:
        path.unlink(missing_ok=True)


@allowed(*STAFF)
def runs(desk: Desk, study: str) -> list[Run]:
    """Newest first."""
    return [Run.model_validate_json(path.read_bytes()) for path in _files(desk, study)]


def _files(desk: Desk, study: str) -> list[Path]:
    return sorted(desk.workspace.path.glob(f"lab/{study}-*.json"), reverse=True)


@allowed(*STAFF)
def world(desk: Desk, *, on_toy: bool, limits: Mapping[str, Limit] | None = None) -> World:
    """The lab trains models of its own, on the active model's fields and with its threshold and starter rules."""
    active = desk.workspace.deployment()
    data = Space(active.schema, active.dataset.rows, active.dataset.repaid)
    found = toy() if on_toy else World(data, active.fields, active.spec.threshold, active.starter_rules)
    return replace(found, limits={found.data.schema[name].name: limit for name, limit in (limits or {}).items()})


@allowed(*STAFF)
def keep_network(desk: Desk, lab: World, fixed: str, progress: Progress | None = None) -> str:
    """Train with counterfactuals on the training rows, and store that as a version. It activates nothing."""
    desk.require_private()
    active, lab = desk.workspace.deployment(), lab.locking(fixed)
    lab.require_something_to_change()
    model, panel = rivals.with_rivals(replace(lab, data=active.space), progress)
    summary = f"A small neural network from counterfactual training, with {active.schema[fixed].label.lower()} fixed."
    shown = active.spec.model_dump(include={"without", "evidence", "threshold"})
    spec = ModelSpec(**shown, summary=summary, imported=True, rivals="recipe")
    process = mixed_process(len(active.space.rows))  # for the models that weigh new evidence
    files = {"model": packing.pack_model(model, active.space, process, process.first("forest"))}
    return new_models.store(desk, None, spec, active.dataset, lambda _: files | {"rivals": packing.pack_panel(panel)})
