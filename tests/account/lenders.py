"""Made-up lenders and applicants as plain data. Each field has few values, so that all records can be tried."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier

ID = "Customer no"
VALUES = {
    "Wages": range(1, 13),
    "Borrowed": range(1, 17),
    "Arrears": range(6),
    "Tenure": range(13),
    "Pledged": range(13),
}
FIELDS = list(VALUES)
DERIVED = "Burden = Borrowed / Wages"
#: By name: the test, and the reason. No reason names a field, so that a reader can tell the two apart.
POLICY = {"late": ("Arrears >= 5", "Five payments came late."), "heavy": ("Burden > 3.5", "The loan is too heavy.")}
OWN_REASONS = ("We could not reach your employer.", "Your papers were out of date.")
RIVALS = 12


def applications(rng, count, blanks):
    table = pd.DataFrame({name: rng.choice(values, count) for name, values in VALUES.items()}).astype(float)
    if blanks:
        table.loc[rng.random(count) < 0.15, "Tenure"] = np.nan
    return table


def past_loans(rng, blanks, count=200):
    table = applications(rng, count, blanks)
    odds = 0.4 * table.Wages - 0.2 * table.Borrowed - 0.6 * table.Arrears + 0.2 * table.Tenure.fillna(0)
    repaid = odds + 0.1 * table.Pledged - 0.8 + rng.logistic(size=count) > 0
    return table.assign(**{ID: [f"P-{7000 + 13 * row}" for row in range(count)], "Repaid": repaid.astype(int)})


def with_burden(table):
    return table.assign(Burden=table.Borrowed / table.Wages)


class Trees:
    """A small forest, which approves above its threshold."""

    line = 0.5
    band = 0.4

    def __init__(self, past, seed, repaid=None):
        forest = RandomForestClassifier(5, max_depth=4, min_samples_leaf=4, random_state=seed)
        self.forest = forest.fit(past[FIELDS], past.Repaid if repaid is None else repaid)

    def score(self, table):
        return self.forest.predict_proba(table[FIELDS])[:, 1]

    def passes(self, scores):
        return scores > self.line


class Card:
    """A scorecard, which approves from its cut-off. Its points for Pledged fall where they should rise."""

    line = 150
    band = 135

    def __init__(self, rng, blanks, derived):
        steps = {
            "Wages": ([4, 7, 10], [0, 25, 50, 70]),
            "Borrowed": ([6, 12], [45, 25, 0]),
            "Arrears": ([2, 4], [50, 25, 0]),
            "Tenure": ([4, 9], [5, 20, 35]),
            "Pledged": ([4, 9], [10, 22, 14]),
        }
        if derived:
            steps["Burden"] = ([1.5], [8, -8])
        self.blanks = blanks
        self.steps = {
            name: (edges, points + rng.uniform(0, 2, len(points)).round(2)) for name, (edges, points) in steps.items()
        }

    def points(self, table):
        """By field. A blank gets none."""
        table = with_burden(table)
        return pd.DataFrame(
            {
                name: np.where(table[name].isna(), 0, points[np.digitize(table[name], edges)])
                for name, (edges, points) in self.steps.items()
            }
        )

    def score(self, table):
        return self.points(table).sum(axis=1).round(6).to_numpy()

    def passes(self, scores):
        return scores >= self.line

    def as_csv(self):
        rows = [("Tenure", "Missing", 0)] if self.blanks else []
        for name, (edges, points) in self.steps.items():
            bins = zip(["-inf", *edges], [*edges, "inf"], points, strict=True)
            rows += [(name, f"[{low}, {high})", given) for low, high, given in bins]
        return pd.DataFrame(rows, columns=["Variable", "Bin", "Points"]).to_csv(index=False).encode()


@dataclass(frozen=True)
class Lender:
    seed: int
    card: bool = False
    #: Policy rules, a band and a derived field.
    policy: bool = False
    blanks: bool = False
    #: Its rivals approve nearly everybody, so their vote is void.
    unlike: bool = False

    def __str__(self):
        marks = [name for name in ("policy", "blanks", "unlike") if getattr(self, name)]
        return "-".join(["card" if self.card else "trees", *marks, str(self.seed)])

    @cached_property
    def past(self):
        return past_loans(np.random.default_rng([self.seed, 1]), self.blanks)

    @cached_property
    def model(self):
        if self.card:
            return Card(np.random.default_rng([self.seed, 2]), self.blanks, self.policy)
        return Trees(self.past, self.seed)

    @cached_property
    def rivals(self):
        """Of trees. Contest trains those of a card."""
        lenient = (self.past.Repaid | (self.past.index % 8 > 0)).astype(int) if self.unlike else None
        return [Trees(self.past, self.seed + 100 + number, lenient) for number in range(RIVALS)]

    def policy_file(self):
        rules = [
            f'[[refuse]]\nname = "{name}"\nwhen = "{when}"\nreason = "{reason}"\n'
            for name, (when, reason) in POLICY.items()
        ]
        return "\n".join([*rules, f"[refer]\nfrom = {self.model.band}\n"])


@dataclass(frozen=True)
class Round:
    #: The officer's answer to the correction: accepted or rejected, or None for none yet.
    answer: str | None = None
    #: open, withdrawn, upheld or overturned.
    end: str = "open"


@dataclass(frozen=True)
class Case:
    #: The first hearing, and the appeal if there is one.
    rounds: tuple[Round, ...]
    #: False for a review that the lender opens from its audit.
    own: bool = True


@dataclass(frozen=True)
class Person:
    id: str
    record: dict
    language: str = "en"
    #: The outcome in the lender's files, if they state one.
    recorded: str | None = None
    own_reasons: tuple[str, ...] = ()
    correction: dict = field(default_factory=dict)
    #: Evidence in words, which an officer rejects when they answer the correction.
    evidence: str = ""
    #: The oldest first. Each has ended before the next begins.
    cases: tuple[Case, ...] = ()
