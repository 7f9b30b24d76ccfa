"""Hold the verdict against what really happened, on loans that no model learned from."""

import tempfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import pydantic

from contest_core.datasets.files import Line
from contest_core.datasets.holdout import read_holdout
from contest_core.desk.access import READERS, Desk, allowed
from contest_core.errors import InputError
from contest_core.evidence.track_record import Band, auc, auc_gap, calibration
from contest_core.evidence.trial import Tried, against_control
from contest_core.explainers.explanations import Explanations, Options
from contest_core.grounds import claims_of
from contest_core.grounds.judging import judge
from contest_core.inquiry.inquiry import Inquiry
from contest_core.models.training import Progress
from contest_core.schema import Array, Flags, Frozen
from contest_core.schema.applicant import Applicant
from contest_core.store.files import write
from contest_core.verdict.ladder import Rung
from contest_core.wording import Text
from contest_core.workspace.deployment import TRAINING, Deployment
from contest_core.workspace.panels import RIVALS
from contest_core.workspace.settings import Settings

#: With fewer refusals among the test rows, each fifth of all rows is tried on models that learned from the rest.
FEW_REFUSALS, _FOLDS = 100, 5
MOST_REFUSALS = 2000
GROUNDS = ("multiplicity", "close_call", "rivals_mean", "overruling", "continuity", "monotonicity", "reason")


class Validation(Frozen):
    rows: Literal["file", "test", "cross-fitted", "maybe-seen"]
    loans: int
    #: Those that were left out, since a model learned from them.
    seen: int
    #: All refusals come first, then each ground, and then each rung.
    lines: tuple[Tried, ...]
    calibration: tuple[Band, ...]
    #: Among refusals: the AUC of the score, and by how much that of the rivals' mean is higher, with its interval.
    ranking: tuple[float, float, float, float] | None

    def of(self, ground: str) -> Tried | None:
        return next((line for line in self.lines if line.ground == ground), None)


class _Part(NamedTuple):
    deployment: Deployment
    rows: Array
    repaid: Flags


@allowed(*READERS)
def run(
    desk: Desk, lines: list[Line] | None = None, model: str | None = None, progress: Progress | None = None
) -> Validation:
    """The result is kept, for officers to see beside a finding."""
    deployment = desk.workspace.deployment(model)
    test, seen = deployment.dataset.split[1], 0
    part = _Part(deployment, deployment.dataset.rows[test], deployment.dataset.repaid[test])
    source = "maybe-seen" if deployment.spec.imported and not deployment.dataset.holdout else "test"
    if lines is not None:
        given, source = read_holdout(lines, deployment.dataset, []), "file"
        people = map(Applicant, map(deployment.schema.decode, given.rows), given.ids.tolist())
        new = ~np.array([deployment.learned_from(person) for person in people])
        part, seen = _Part(deployment, given.rows[new], given.repaid[new]), int((~new).sum())
    if not len(part.rows):
        raise InputError(Text("validation.all-seen"))
    refittable = not (deployment.spec.imported or deployment.dataset.holdout or (deployment.folder / TRAINING).exists())
    with tempfile.TemporaryDirectory(prefix="contest-") as folder:
        parts = [part]
        if lines is None and refittable and len(_refused(part)) < FEW_REFUSALS:
            parts, source = list(_folds(deployment, Path(folder), progress)), "cross-fitted"
        found = _validated(parts, desk.workspace.settings, progress)
    result = Validation.model_validate(found | {"rows": source, "seen": seen})
    with suppress(OSError):
        write(deployment.folder / "validation.json", result.model_dump_json().encode())
    return result


@allowed(*READERS)
def latest(desk: Desk, model: str | None = None) -> Validation | None:
    with suppress(OSError, InputError, pydantic.ValidationError):
        return Validation.model_validate_json(
            (desk.workspace.deployment(model).folder / "validation.json").read_bytes()
        )
    return None


def _refused(part: _Part) -> list[int]:
    """No ground here bears on a refusal by rule."""
    decisions = part.deployment.others.deciding().decisions(part.rows)
    return [at for at, decision in enumerate(decisions) if not (decision.approved or decision.rules)]


def _folds(deployment: Deployment, folder: Path, progress: Progress | None) -> Iterator[_Part]:
    dataset, fitting = deployment.dataset, deployment.fitting
    folds = np.array_split(np.concatenate(dataset.split), _FOLDS)
    for at, fold in enumerate(folds):
        (own := folder / str(at)).mkdir()
        split = np.concatenate(folds[:at] + folds[at + 1 :]), fold
        size = max(2, len(deployment.others.rivals) // _FOLDS)
        again = Deployment(
            deployment.name, deployment.spec, replace(dataset, split=split), own, progress, panel_size=size
        )
        vars(again)["stored"] = again.fitting.fitted(fitting.process, fitting.recipe)
        yield _Part(again, dataset.rows[fold], dataset.repaid[fold])


def _validated(parts: list[_Part], settings: Settings, progress: Progress | None) -> dict[str, object]:
    refusals = [(part, at) for part in parts for at in _refused(part)]
    refusals = [refusals[at] for at in np.sort(np.random.default_rng(0).permutation(len(refusals))[:MOST_REFUSALS])]
    for part in parts:
        part.deployment.panels.train()
    judged = []
    for part, at in refusals:
        judged.append(_judged(part.deployment, settings, part.rows[at]))
        if progress:
            progress(len(judged), len(refusals))
    scores, means = (np.array([each[at] for each in judged]) for at in (0, 1))
    repaid, names = (
        np.array([part.repaid[at] for part, at in refusals], bool),
        ("all", *GROUNDS, *map(str, reversed(Rung))),
    )
    picked = {name: np.array([name in each[2] for each in judged], bool) for name in names}
    everyone = np.concatenate([part.deployment.model.score(part.rows) for part in parts])
    ranks = min(repaid.sum(), (~repaid).sum()) > 1
    return {
        "loans": len(everyone),
        "lines": against_control(picked, scores, repaid),
        "calibration": calibration(everyone, np.concatenate([part.repaid for part in parts])),
        "ranking": (auc(scores, repaid), *auc_gap(means, scores[None], repaid)) if ranks else None,
    }


def _judged(deployment: Deployment, settings: Settings, point: Array) -> tuple[float, float, set[str]]:
    """The score, the rivals' mean, and what the record gets, with its own held-back values as proven evidence."""
    values, threshold = deployment.schema.decode(point), deployment.spec.threshold
    evidence = {name: values[name] for name in deployment.spec.evidence if values[name] is not None}
    options = Options(threshold=threshold, neighbourhood=settings.neighbourhood)
    claims = claims_of(deployment.starter_rules, evidence=evidence)
    inquiry = Inquiry(deployment, settings, Applicant(values), claims, options, recorded=None)
    inquiry.explanations = Explanations(subject := inquiry.subject, options, check_stability=False)
    scores = deployment.others.rivals.scores(point[None])[:, 0]
    if deployment.panel_size:  # a share counts as if the usual number had voted
        scores = np.resize(scores, max(len(scores), RIVALS // len(scores) * len(scores)))
    inquiry.vote = vote = deployment.others.vote(point, subject.decision, scores)
    verdict = judge(inquiry, in_full=False)
    more = {"close_call": verdict.close_call, "rivals_mean": vote.mean > threshold, "all": True}
    found = {finding.ground for finding in verdict.findings} | {name for name, holds in more.items() if holds}
    return subject.decision.probability_good, vote.mean, found | {verdict.if_proven.value}
