"""Assess the simulated lender's refusals, and hold each ground against the truth."""

import threading
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

import numpy as np

from contest_core.explainers.options import Options
from contest_core.failures import try_or_none
from contest_core.intervals import Share
from contest_core.judging.grounds import GROUNDS, claims_of
from contest_core.judging.grounds.inquiry import Inquiry
from contest_core.judging.grounds.judging import judge
from contest_core.judging.verdict.ladder import GroundName
from contest_core.models import approves
from contest_core.models.training import Progress
from contest_core.schema import Applicant, Array
from contest_core.wording import Text
from contest_core.workshop.lessons import simulated_lender as world
from contest_core.workspace.deployment import Deployment
from contest_core.workspace.settings import Settings

#: The share of records with a wrong entry: to begin with, and at most.
ERROR_RATE = 0.15
MOST_ERRORS = 0.3
THRESHOLD = 0.5
Yardstick = Literal["everything", "record", "outcome"]
_ONE_AT_A_TIME = threading.Lock()


@dataclass(frozen=True)
class Refusal:
    grounds: frozenset[str]
    wrong: frozenset[Yardstick]
    #: The error rates at which this refusal happens. A person has one record below their own rate, another from it on.
    rates: tuple[float, float]


@dataclass(frozen=True)
class Tally:
    base: Share
    by_ground: dict[GroundName, Share]

    @property
    def above_base(self) -> list[GroundName]:
        """The grounds whose interval lies wholly above that of all refusals."""
        return [name for name, share in self.by_ground.items() if not share.too_few and share.low > self.base.high]

    @property
    def best(self) -> list[GroundName]:
        """The ground that is most often right, and those that the intervals cannot tell from it."""
        shares = {name: share for name, share in self.by_ground.items() if not share.too_few}
        top = max(shares.values(), key=lambda share: share.low)
        return [name for name, share in shares.items() if share.high >= top.value and share.low > self.base.high]


def tally(refusals: list[Refusal], error_rate: float, yardstick: Yardstick) -> Tally:
    now = [refusal for refusal in refusals if refusal.rates[0] <= error_rate < refusal.rates[1]]

    def share(group: list[Refusal]) -> Share:
        return Share(sum(yardstick in refusal.wrong for refusal in group), len(group))

    return Tally(share(now), {ground: share([r for r in now if ground in r.grounds]) for ground in GROUNDS})


@lru_cache(maxsize=4)
def _assessed(lender: Deployment) -> dict[int, Refusal]:
    return {}


def refusals(lender: Deployment, progress: Progress | None = None) -> list[Refusal]:
    """Worked out once for the whole room. Whoever is waiting takes the next one, so a reload loses no work."""
    filed = _refused_records(lender)
    done = _assessed(lender)
    while len(done) < len(filed):
        with _ONE_AT_A_TIME:
            for number in range(len(done), min(len(done) + 20, len(filed))):
                done[number] = _assess(lender, *filed[number])
        if progress:
            progress(len(done), len(filed))
    return list(done.values())


@lru_cache(maxsize=4)
def prepare_in_background(lender: Deployment) -> None:
    """Started when a class opens, so that no student waits for it."""

    def prepare() -> None:
        lender.panels.train()
        refusals(lender)

    threading.Thread(target=try_or_none, args=(Text("lessons.mistakes.preparing"), prepare), daemon=True).start()


@lru_cache(maxsize=4)
def _refused_records(lender: Deployment) -> list[tuple[int, Array, tuple[float, float]]]:
    """A recording error puts a stranger's value in one field."""
    true = lender.test.rows
    rng = np.random.default_rng(1)
    own_rate = 1 - rng.random(len(true))
    columns = rng.integers(world.VISIBLE, size=len(true))
    everyone = range(len(true))
    spoilt = true.copy()
    spoilt[everyone, columns] = world.people(len(true), rng)[everyone, columns]
    records = [(at, true[at], (0.0, own_rate[at])) for at in everyone]
    records += [(at, spoilt[at], (own_rate[at], np.inf)) for at in everyone if own_rate[at] <= MOST_ERRORS]
    approved = approves(lender.model.score(np.array([record for _, record, _ in records])), THRESHOLD)
    return [entry for entry, yes in zip(records, approved, strict=True) if not yes]


def _assess(lender: Deployment, person: int, record: Array, rates: tuple[float, float]) -> Refusal:
    """Each applicant brings all that they truly have: their corrections, and the hidden field."""
    true = lender.test.rows[[person]]
    values = lender.schema.decode(true[0])
    claims = claims_of(
        rules=lender.starter_rules, evidence={world.HIDDEN: values.pop(world.HIDDEN)}, corrections=values
    )
    inquiry = Inquiry(lender, Settings(), Applicant(lender.schema.decode(record)), claims, Options(), recorded=None)
    inquiry.explanations = replace(inquiry.explanations, only_counted=True)
    deserved: dict[Yardstick, bool] = {
        "everything": approves(world.chance(true)[0], THRESHOLD),
        "record": approves(world.chance_by_record(true)[0], THRESHOLD),
        "outcome": lender.test.repaid[person],
    }
    verdict = judge(inquiry, in_full=False)
    if verdict.missing:
        raise RuntimeError("A check failed on the simulated lender.")
    wrong = frozenset(name for name, yes in deserved.items() if yes)
    return Refusal(frozenset(finding.ground for finding in verdict.findings), wrong, rates)
