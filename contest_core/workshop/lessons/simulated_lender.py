"""A made-up lender whose true chances are known. One field is hidden from its model."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np

from contest_core.datasets import Dataset, Description, ModelSpec
from contest_core.schema import Array, Field, Level, Schema
from contest_core.workspace.deployment import Deployment
from contest_core.workspace.folder import WorkspaceFolder

BORROWERS = 600
APPLICANTS = 1500
HIDDEN = "guarantor"
HAVE_IT = 0.25
# Trained models are kept under this name, so it must change whenever the world does.
_NAME = "simulated-lender-1"
_NO_YES = (Level(code="no", label="no"), Level(code="yes", label="yes"))
#: No page shows their labels.
_FIELDS = (
    Field(name="income", label="income", kind="number", minimum=15, maximum=90),
    Field(name="debt", label="debt", kind="number", minimum=0, maximum=60),
    Field(name="years", label="years", kind="number", minimum=0, maximum=20),
    Field(name="amount", label="amount", kind="number", minimum=1, maximum=40),
    Field(name=HIDDEN, label=HIDDEN, kind="unordered", levels=_NO_YES),
)
VISIBLE = len(_FIELDS) - 1


def chance(rows: Array) -> Array:
    """The true chance of repayment, given everything."""
    income, debt, years, amount, guarantor = rows.T
    log_odds = 0.05 * (income - 50) - 0.05 * (debt - 30) + 0.6 * np.tanh(years / 4) - 1.2 * amount / income
    return 1 / (1 + np.exp(-(log_odds + 2 * guarantor - 0.1)))


def with_hidden(rows: Array, value: int) -> Array:
    return np.column_stack([rows[:, :VISIBLE], np.full(len(rows), value)])


def chance_by_record(rows: Array) -> Array:
    """The true chance, given only what the model is shown. The hidden field is independent of the rest."""
    return HAVE_IT * chance(with_hidden(rows, 1)) + (1 - HAVE_IT) * chance(with_hidden(rows, 0))


def people(count: int, rng: np.random.Generator) -> Array:
    visible = [rng.integers(int(field.minimum), int(field.maximum) + 1, count) for field in _FIELDS[:VISIBLE]]
    return np.column_stack([*visible, rng.random(count) < HAVE_IT]).astype(float)


def _true_rules() -> Iterator[dict[str, Any]]:
    """All are true of the world, bar continuity at the threshold itself."""
    yield {"kind": "continuity", "epsilon": 0.25}
    for name in ("income", "years", "debt", "amount"):
        more = "never_hurts" if name in ("income", "years") else "never_helps"
        yield {"kind": "monotonicity", "field": name, "more": more}
    for debt, amount in product((15, 30, 45), (10, 25)):
        corners = np.array([[income, debt, 5, amount, 0] for income in range(15, 91)], dtype=float)
        too_little = corners[chance_by_record(corners) <= 0.5, 0].max()
        conditions = [{"field": "income", "above": too_little}, {"field": "years", "above": 4}]
        conditions += [{"field": "debt", "at_most": debt}, {"field": "amount", "at_most": amount}]
        yield {"kind": "reason", "conditions": conditions}


def _dataset() -> Dataset:
    rng = np.random.default_rng(0)
    rows = people(BORROWERS + APPLICANTS, rng)
    about = Description(title=_NAME, target="repaid", good="yes", fields=_FIELDS, rules=tuple(_true_rules()))
    split = np.arange(BORROWERS), np.arange(BORROWERS, len(rows))
    return Dataset(about, Schema(fields=_FIELDS), rows, rng.random(len(rows)) < chance(rows), split)


@lru_cache(maxsize=4)
def simulated_lender(workspace: WorkspaceFolder) -> Deployment:
    """Its model and rivals come from the same process as the default model's."""
    return Deployment(_NAME, ModelSpec(evidence=(HIDDEN,)), _dataset(), workspace.path / "lessons" / _NAME)
