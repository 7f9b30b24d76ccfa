"""A portfolio's totals, for everyone and for each protected group."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, assert_never

import numpy as np

from contest_core.cases.history import Standing
from contest_core.datasets.applicants import People
from contest_core.intervals import Share
from contest_core.judging.verdict import Rung
from contest_core.models import Outcome
from contest_core.oversight.audit.portfolio import Portfolio, Standings
from contest_core.schema import Space
from contest_core.wording import Text
from contest_core.workspace.groups import groups_of

LISTED = 1000


@dataclass
class Totals:
    people: int = 0
    #: The refusals that stand.
    refused: int = 0
    overturned: int = 0
    #: A person has yet to decide.
    referred: int = 0
    ambiguous: int = 0
    #: Decisions that are not the model's, either way.
    mismatches: int = 0
    #: These count the refusals that stand.
    grounds: int = 0
    close_calls: int = 0
    training_rows: int = 0
    #: The rivals' vote counts for nothing, for whatever reason.
    void_votes: int = 0
    #: It is proven that no changes which are open to them get the loan.
    without_recourse: int = 0
    #: None were found, but the lender has not said which entries can change.
    unconfirmed: int = 0
    rules: Counter[str] = field(default_factory=Counter)
    #: Those with a rule whose test settled nothing.
    with_unsettled_rule: int = 0
    fragile: Counter[str] = field(default_factory=Counter)
    #: For each model, how many of its decisions each rival reverses.
    reversed_by: dict[str, Any] = field(default_factory=dict)

    def add(self, row: dict[str, Any], space: Space) -> None:
        dissenters = np.unpackbits(np.frombuffer(bytes.fromhex(row["dissenters"]), np.uint8)).astype(int)
        self.reversed_by[row["model"]] = self.reversed_by.get(row["model"], 0) + dissenters
        self.people += 1
        self.ambiguous += row["dissent"] > 0
        self.mismatches += row["mismatch"]
        outcome = Outcome(row["lender_outcome"])
        match outcome:
            case Outcome.APPROVED:
                pass
            case Outcome.REFERRED:
                self.referred += 1
            case Outcome.REFUSED:
                if awaits_review(row):
                    self._add_refusal(row, space)
                else:
                    self.overturned += 1
            case _:
                assert_never(outcome)

    def _add_refusal(self, row: dict[str, Any], space: Space) -> None:
        self.refused += 1
        self.grounds += has_grounds(row)
        self.close_calls += row["close_call"]
        self.training_rows += row["training_row"]
        self.void_votes += bool(row["vote_void"])
        self.without_recourse += row["recourse"] == "none_exists"
        self.unconfirmed += row["recourse"] == "unconfirmed"
        self.rules.update(row["broken"])
        self.with_unsettled_rule += bool(json.loads(row["unsettled"]))
        if not row["mismatch"]:  # there the errors would turn the model's approval into a refusal
            self.fragile.update(space.schema[name].label for name in json.loads(row["fragile_fields"]))

    @property
    def ambiguity(self) -> Share:
        """The people whom at least one rival decides otherwise (Marx, Calmon and Ustun, 2020)."""
        return Share(self.ambiguous, self.people)

    @property
    def weakness(self) -> Share:
        return Share(self.grounds + self.close_calls, self.refused)

    @property
    def without_vote(self) -> bool:
        """No vote counts and nothing else was found, so "no grounds" would say more than is known."""
        return self.void_votes == self.refused > 0 and not self.grounds

    @property
    def discrepancy(self) -> Share:
        """The most decisions that one rival reverses."""
        return Share(sum(int(counts.max()) for counts in self.reversed_by.values()), self.people)

    def as_data(self) -> dict[str, Any]:
        names = ["people", "refused", "mismatches", "grounds", "close_calls", "training_rows", "without_recourse"]
        names += ["overturned", "referred", "void_votes", "unconfirmed"]
        counts = {name: getattr(self, name) for name in names}
        shares = {"ambiguity": self.ambiguity.value, "discrepancy": self.discrepancy.value}
        return counts | shares | {"rules": dict(self.rules.most_common()), "fields": dict(self.fragile.most_common())}


@dataclass
class Summary:
    #: Everyone comes first.
    groups: dict[str, Totals]
    #: The standing refusals with the strongest grounds, each with its place in the portfolio under `at`.
    weakest: list[dict[str, Any]]

    @property
    def everyone(self) -> Totals:
        return next(iter(self.groups.values()))


def awaits_review(row: dict[str, Any]) -> bool:
    """Whether it is a refusal that nobody has overturned."""
    return row["lender_outcome"] == Outcome.REFUSED and row["standing"] != Standing.OVERTURNED


def has_grounds(row: dict[str, Any]) -> bool:
    return awaits_review(row) and Rung(row["level"]).overturns


def may_open_case(row: dict[str, Any]) -> bool:
    return row["lender_outcome"] != Outcome.REFERRED and row["standing"] != Standing.OVERTURNED


def summarise(
    portfolio: Portfolio, folder: Path, standings: Standings, listed: int = LISTED, product: str = ""
) -> Summary:
    everyone = Totals()
    groups = defaultdict[tuple[str, str], Totals](Totals)
    weakest: list[dict[str, Any]] = []
    for chunk, (group, _) in enumerate(portfolio.chunks):
        rows = portfolio.result(folder, chunk, standings)
        space = portfolio.groups[group][0].deployment.space
        for row, *names in zip(rows, *_memberships(space, portfolio.people(chunk)), strict=True):
            if product and row["product"] != product:
                continue
            for totals in (everyone, *(groups[name] for name in names)):
                totals.add(row, space)
            if awaits_review(row):
                weakest.append(row)
        weakest = sorted(weakest, key=_strength, reverse=True)[:listed]
    named = sorted((Text("audit.group", label=label, group=name), totals) for (label, name), totals in groups.items())
    return Summary(dict([(Text("audit.everyone"), everyone), *named]), weakest)


def _memberships(space: Space, people: People) -> Iterator[list[tuple[str, str]]]:
    for column, protected in enumerate(space.schema.fields):
        if protected.protected and protected.name in people.given:
            yield [(protected.label, name) for name in groups_of(space, column, people.rows[:, column])]


def _strength(row: dict[str, Any]) -> tuple[Any, ...]:
    level = Rung(row["level"])
    margin = -1 if row["vote_void"] else row["rivals_mean"] - row["threshold"]
    return row["mismatch"], level.overturns, margin, row["dissent"], level.height
