"""Hold the verdict against what really happened, on loans that no model learned from."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pydantic

from contest_core.datasets.dataset import Holdout
from contest_core.datasets.files import Line
from contest_core.datasets.holdout import read_holdout
from contest_core.desk.acting import READERS, Desk, allowed
from contest_core.errors import InputError
from contest_core.explainers.explanations import Explanations, Options
from contest_core.inquiry.account import Account
from contest_core.judging.evidence.control import Tried, against_control
from contest_core.judging.evidence.stability import Stability
from contest_core.judging.evidence.track_record import ScoreRange, auc, auc_gap, calibration
from contest_core.judging.grounds import claims_of
from contest_core.judging.grounds.inquiry import Inquiry
from contest_core.judging.verdict.ladder import Rung
from contest_core.models import Decision, Outcome, approves
from contest_core.models.training import Progress
from contest_core.oversight import asking, trial
from contest_core.oversight.asking import Asked
from contest_core.oversight.remaking import Remaking
from contest_core.oversight.trial import Trial
from contest_core.schema import Array, Flags, Frozen, Space
from contest_core.schema.applicant import Applicant
from contest_core.schema.policy import Policy
from contest_core.store.files import write
from contest_core.wording import Text
from contest_core.workspace.deployment import TRAINING, Deployment
from contest_core.workspace.panels import rival_count
from contest_core.workspace.settings import Settings

#: With fewer refusals among the test rows, each fifth of all rows is tried on models that learned from the rest.
FEW_REFUSALS = 100
_FOLDS = 5
_TRIAL = "trial.json"
MOST_REFUSALS = 2000
GROUNDS = ("multiplicity", "close_call", "rivals_mean", "overruling", "continuity", "monotonicity", "reason")


class LeftOut(Frozen):
    """The loans that were not approved, and are in no line."""

    by_rule: int = 0
    referred: int = 0
    #: Refusals beyond the most that are judged.
    not_drawn: int = 0


class Validation(Frozen):
    rows: Literal["file", "test", "cross-fitted", "maybe-seen"]
    day: date | None = None
    loans: int
    #: Those that were left out, since a model learned from them.
    seen: int
    left_out: LeftOut = LeftOut()
    #: All refusals by the score come first, then each ground, and then each rung.
    lines: tuple[Tried, ...]
    calibration: tuple[ScoreRange, ...]
    #: Among refusals: the AUC of the score, and by how much that of the rivals' mean is higher, with its interval.
    ranking: tuple[float, float, float, float] | None
    #: The held-back fields, with the one that would rightly overturn most refusals first.
    evidence: tuple[Asked, ...] = ()
    #: It is kept in a file of its own, so that a later validation without one leaves it.
    trial: Trial | None = None

    def of(self, ground: str) -> Tried | None:
        return next((line for line in self.lines if line.ground == ground), None)

    def as_data(self) -> list[dict[str, Any]]:
        lines = self.lines + (self.trial.lines if self.trial else ())
        return [line.model_dump() | {"left_out": self.left_out.model_dump()} for line in lines]


@dataclass(frozen=True, eq=False)
class _Part:
    """Loans that this model did not learn from."""

    deployment: Deployment
    rows: Array
    repaid: Flags
    #: Gives the person at a place among the rows.
    applicant: Callable[[int], Applicant]

    @staticmethod
    def of_test_rows(deployment: Deployment) -> "_Part":
        dataset = deployment.dataset
        test = deployment.dataset.split[1]
        return _Part(deployment, dataset.rows[test], dataset.repaid[test], lambda at: dataset.applicant(int(test[at])))

    @staticmethod
    def of_new_loans(deployment: Deployment, loans: Holdout) -> "_Part":
        def person(at: int) -> Applicant:
            return Applicant(deployment.schema.decode(loans.rows[at]), str(loans.ids[at]))

        new = [at for at in range(len(loans.rows)) if not deployment.learned_from(person(at))]
        return _Part(deployment, loans.rows[new], loans.repaid[new], lambda at: person(new[at]))

    @cached_property
    def decisions(self) -> list[Decision]:
        return self.deployment.others.deciding().decisions(self.rows)

    @cached_property
    def refused_by_score(self) -> list[int]:
        """No ground here bears on a refusal by rule."""
        return [at for at, made in enumerate(self.decisions) if made.outcome is Outcome.REFUSED and not made.rules]


@allowed(*READERS)
def run(
    desk: Desk,
    lines: list[Line] | None = None,
    model: str | None = None,
    progress: Progress | None = None,
    *,
    with_trial: bool = False,
) -> Validation:
    """The result is kept, for officers to see beside a finding, unless `is_kept` says otherwise.

    Args:
        lines: Later loans with their outcomes. Without them, the test rows are used.
        with_trial: Also hold fields back and plant errors, to try the two grounds that bring new information.
    """
    deployment = desk.workspace.deployment(model)
    if lines is None:
        part = _Part.of_test_rows(deployment)
        source = "maybe-seen" if deployment.spec.imported and not deployment.dataset.holdout else "test"
        seen = 0
    else:
        loans = read_holdout(lines, deployment.dataset, [])
        part = _Part.of_new_loans(deployment, loans)
        source = "file"
        seen = len(loans.rows) - len(part.rows)
    if not len(part.rows):
        raise InputError(Text("validation.all-seen"))
    refittable = not (deployment.spec.imported or deployment.dataset.holdout or (deployment.folder / TRAINING).exists())
    with tempfile.TemporaryDirectory(prefix="contest-") as folder:
        parts = [part]
        if lines is None and refittable and len(part.refused_by_score) < FEW_REFUSALS:
            parts = list(_folds(deployment, Path(folder), progress))
            source = "cross-fitted"
        found = _validated(parts, desk.workspace.settings, progress)
    result = Validation.model_validate(found | {"rows": source, "seen": seen, "day": desk.today})
    if is_kept(desk, result, model):
        with suppress(OSError):
            write(deployment.folder / "validation.json", result.model_dump_json(exclude={"trial"}).encode())
            if result.evidence:
                deployment.ask_first_for([asked.field for asked in result.evidence])
    if not with_trial:
        return result
    made = _trial(deployment, part if lines is not None else None, progress).model_copy(update={"day": desk.today})
    if is_kept(desk, result, model):
        with suppress(OSError):
            write(deployment.folder / _TRIAL, made.model_dump_json().encode())
    return result.model_copy(update={"trial": made})


@allowed(*READERS)
def is_kept(desk: Desk, result: Validation, model: str | None = None) -> bool:
    """An auditor changes nothing. And what later loans have shown is not given up for what the test rows show."""
    earlier = latest(desk, model)
    is_weaker = earlier is not None and earlier.rows == "file" != result.rows
    return desk.actor.role != "auditor" and not is_weaker


def _trial(deployment: Deployment, later: _Part | None, progress: Progress | None) -> Trial:
    lender = Remaking(deployment)
    rng = np.random.default_rng(0)
    if later:
        loans = Space(deployment.schema, later.rows, later.repaid)
        folds = trial.on_later_loans(lender, deployment.space, loans, rng)
    else:
        folds = trial.cross_fitted(lender, deployment.dataset.space(np.concatenate(deployment.dataset.split)), rng)
    return trial.run(folds, rng, progress).model_copy(update={"own_recipe": lender.is_own_recipe})


@allowed(*READERS)
def latest(desk: Desk, model: str | None = None) -> Validation | None:
    """A result that does not say what it left out has counted a policy's referrals as refusals, and is passed over."""
    with suppress(OSError, InputError, pydantic.ValidationError):
        deployment = desk.workspace.deployment(model)
        kept = Validation.model_validate_json((deployment.folder / "validation.json").read_bytes())
        if "left_out" in kept.model_fields_set or deployment.spec.policy == Policy():
            return kept.model_copy(update={"trial": _latest_trial(deployment)})
    return None


@allowed(*READERS)
def stability(desk: Desk, model: str | None = None) -> Stability | None:
    """How settled the model's refusals are, if its rivals are there to tell."""
    with suppress(InputError):
        deployment = desk.workspace.deployment(model)
        if deployment.is_trained("rivals"):
            return deployment.others.stability
    return None


def _latest_trial(deployment: Deployment) -> Trial | None:
    with suppress(OSError, pydantic.ValidationError):
        return Trial.model_validate_json((deployment.folder / _TRIAL).read_bytes())
    return None


def _folds(deployment: Deployment, folder: Path, progress: Progress | None) -> Iterator[_Part]:
    dataset = deployment.dataset
    fitting = deployment.fitting
    folds = np.array_split(np.concatenate(dataset.split), _FOLDS)
    for at, fold in enumerate(folds):
        (own := folder / str(at)).mkdir()
        split = np.concatenate(folds[:at] + folds[at + 1 :]), fold
        size = max(2, len(deployment.others.rivals) // _FOLDS)
        again = Deployment(
            deployment.name, deployment.spec, replace(dataset, split=split), own, progress, panel_size=size
        )
        vars(again)["stored"] = again.fitting.fitted(fitting.process, fitting.recipe)
        yield _Part.of_test_rows(again)


def _validated(parts: list[_Part], settings: Settings, progress: Progress | None) -> dict[str, object]:
    refusals = [(part, at) for part in parts for at in part.refused_by_score]
    decisions = [decision for part in parts for decision in part.decisions]
    left_out = LeftOut(
        by_rule=sum(bool(decision.rules) for decision in decisions),
        referred=sum(decision.outcome is Outcome.REFERRED for decision in decisions),
        not_drawn=max(0, len(refusals) - MOST_REFUSALS),
    )
    refusals = [refusals[at] for at in np.sort(np.random.default_rng(0).permutation(len(refusals))[:MOST_REFUSALS])]
    for part in parts:
        part.deployment.panels.train()
    judged = []
    for part, at in refusals:
        judged.append(_judged(part.deployment, settings, part.applicant(at)))
        if progress:
            progress(len(judged), len(refusals))
    scores, means = (np.array([each[at] for each in judged]) for at in (0, 1))
    repaid = np.array([part.repaid[at] for part, at in refusals], bool)
    names = ("all", *GROUNDS, *map(str, reversed(Rung)))
    picked = {name: np.array([name in each[2] for each in judged], bool) for name in names}
    everyone = np.array([decision.probability_good for decision in decisions])
    ranks = min(repaid.sum(), (~repaid).sum()) > 1
    return {
        "loans": len(everyone),
        "left_out": left_out,
        "lines": against_control(picked, scores, repaid),
        "calibration": calibration(everyone, np.concatenate([part.repaid for part in parts])),
        "evidence": asking.ranked([(part.deployment, part.rows[at], part.repaid[at]) for part, at in refusals]),
        "ranking": (auc(scores, repaid), *auc_gap(means, scores[None], repaid)) if ranks else None,
    }


def _judged(deployment: Deployment, settings: Settings, applicant: Applicant) -> tuple[float, float, set[str]]:
    """The score, the rivals' mean, and what the record gets, with its own held-back values as proven evidence."""
    values = applicant.values
    threshold = deployment.spec.threshold
    point = deployment.schema.encode(values)
    evidence = {name: values[name] for name in deployment.spec.evidence if values[name] is not None}
    options = Options(threshold=threshold, neighbourhood=settings.neighbourhood)
    claims = claims_of(deployment.starter_rules, evidence=evidence)
    inquiry = Inquiry(deployment, settings, applicant, claims, options, recorded=None)
    inquiry.explanations = Explanations(subject := inquiry.subject, options, only_counted=True)
    scores = deployment.others.rivals.scores(point[None])[:, 0]
    if deployment.panel_size:  # a share counts as if the usual number had voted
        scores = np.resize(scores, max(len(scores), rival_count(deployment.spec) // len(scores) * len(scores)))
    inquiry.vote = vote = deployment.others.vote(point, subject.decision, scores)
    verdict = Account(inquiry).verdict
    more = {"close_call": verdict.close_call, "rivals_mean": approves(vote.mean, threshold), "all": True}
    found = {finding.ground for finding in verdict.findings} | {name for name, holds in more.items() if holds}
    return subject.decision.probability_good, vote.mean, found | {verdict.if_proven.value}
