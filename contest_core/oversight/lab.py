"""The recourse lab on a workspace's data."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from functools import reduce
from pathlib import Path
from typing import Any, Literal

from contest_core.datasets import ModelSpec
from contest_core.desk.acting import STAFF, Desk, allowed
from contest_core.desk.models import keeping
from contest_core.explainers.counterfactual import Limit
from contest_core.models.process import mixed_process
from contest_core.models.training import Progress
from contest_core.recourse import rivals
from contest_core.recourse.claims import Study
from contest_core.recourse.learning import Kind
from contest_core.recourse.seeds import RANGES
from contest_core.recourse.world import World, toy
from contest_core.reports.spreadsheet import csv_bytes
from contest_core.schema import STORING, Frozen, Space, Worded
from contest_core.store.files import write
from contest_core.wording import Text
from contest_core.workspace import packing

#: Of each study.
KEPT_RUNS = 20


class Setup(Frozen):
    """What a study ran on. Fields go by their labels."""

    #: The data's title, and the model whose fields it had. The toy has neither.
    data: str = ""
    model: str = ""
    seeds: int
    locked: tuple[str, ...] = ()
    kind: Kind | None = None
    fixed: str = ""

    def __str__(self) -> str:
        data = Text("lab.setup.data", data=self.data, model=self.model) if self.model else Text("lab.toy")
        parts = [data, Text("lab.setup.splits", seeds=self.seeds)]
        parts += [Text("lab.setup.locked", label=label) for label in self.locked]
        if self.kind:
            parts.append(Text("lab.setup.kind", kind=Text(f"lab.kind.{self.kind}")))
        if self.fixed:
            parts.append(Text("lab.setup.fixed", label=self.fixed))
        return reduce(lambda first, more: Text("lab.setup.list", first=first, more=more), parts)


class LabRun(Frozen):
    """A study's result, with the settings that gave it. Format 1 kept those and its findings in words."""

    format: Literal[1, 2] = 2
    ended: datetime
    settings: Setup | str
    lines: list[dict[str, Any]]
    finding: Worded
    answer: Worded
    details: list[Worded]

    def as_csv(self) -> bytes:
        """A figure without a round is the final one."""
        settings = str(self.settings)
        rows = [
            (settings, line.get("generator") or line["training"], measure, round_ or "", *figures[measure].values())
            for line in self.lines
            for round_, figures in enumerate([line, *line.get("by_round", ())])
            for measure in RANGES
            if measure in figures
        ]
        return csv_bytes([("settings", "method", "measure", "round", "mean", "low", "high"), *rows])


@allowed(*STAFF)
def keep(desk: Desk, study: str, setup: Setup, result: Study) -> None:
    words = {name: getattr(result, name) for name in ("lines", "finding", "answer", "details")}
    run = LabRun(ended=desk.clock(), settings=setup, **words)
    name = f"{study}-{run.ended:%Y%m%d-%H%M%S-%f}.json"
    write(desk.workspace.path / "lab" / name, run.model_dump_json(context=STORING).encode())
    for path in _files(desk, study)[KEPT_RUNS:]:
        path.unlink(missing_ok=True)


@allowed(*STAFF)
def runs(desk: Desk, study: str) -> list[LabRun]:
    """Newest first."""
    return [LabRun.model_validate_json(path.read_bytes()) for path in _files(desk, study)]


def _files(desk: Desk, study: str) -> list[Path]:
    return sorted(desk.workspace.path.glob(f"lab/{study}-*.json"), reverse=True)


@allowed(*STAFF)
def world(desk: Desk, *, on_toy: bool, limits: Mapping[str, Limit] | None = None) -> World:
    """The lab trains models of its own, on the active model's fields and with its threshold and starter rules."""
    active = desk.workspace.deployment()
    data = Space(active.schema, active.dataset.rows, active.dataset.repaid)
    found = toy() if on_toy else World(data, active.inputs, active.spec.threshold, active.starter_rules)
    return replace(found, limits={found.data.schema[name].name: limit for name, limit in (limits or {}).items()})


@allowed(*STAFF)
def keep_network(desk: Desk, lab: World, fixed: str, progress: Progress | None = None) -> str:
    """Train with counterfactuals on the training rows, and store that as a version. It activates nothing."""
    desk.require_private()
    active = desk.workspace.deployment()
    lab = lab.locking(fixed)
    lab.require_something_to_change()
    model, panel = rivals.with_rivals(replace(lab, data=active.space), progress)
    summary = Text("lab.network-summary", label=active.schema[fixed].label)
    shown = active.spec.model_dump(include={"without", "evidence", "threshold", "product"})
    shown["policy"] = active.spec.policy
    if active.spec.cutoff is not None:
        shown["policy"] = active.spec.policy.model_copy(update={"refer": None})
    spec = ModelSpec(**shown, summary=summary, imported=True, rivals="recipe")
    process = mixed_process(len(active.space.rows))  # for the models that weigh new evidence
    files = {"model": packing.pack_model(model, active.space, process, process.first("forest"))}
    return keeping.store(desk, None, spec, active.dataset, lambda _: files | {"rivals": packing.pack_panel(panel)})
