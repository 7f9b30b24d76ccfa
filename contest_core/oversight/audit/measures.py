"""What the audit finds for each person. It takes the same path as an applicant's own check."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from contest_core.datasets.applicants import People
from contest_core.explainers.counterfactual import Search, nearest
from contest_core.explainers.explanations import Explanations
from contest_core.explainers.options import Options
from contest_core.explainers.subject import Subject
from contest_core.grounds import claims_of
from contest_core.grounds.continuity import TWIN_CHANGES
from contest_core.grounds.judging import conflict, judge
from contest_core.inquiry.inquiry import Inquiry
from contest_core.rules import Rule
from contest_core.schema import Applicant, Array
from contest_core.workspace.deployment import Deployment
from contest_core.workspace.settings import Settings

#: The output's columns, with their types in Parquet.
COLUMNS = {
    **{"id": "string", "probability_good": "double", "approved": "bool", "threshold": "double", "model": "string"},
    **{"level": "string", "close_call": "bool", "training_row": "bool"},
    **{"rivals": "int64", "rivals_approve": "int64", "dissent": "double", "dissent_low": "double", "theta": "double"},
    **{"counterfactual": "string", "distance": "double", "kind": "string", "proven_nearest": "bool"},
    **{"search": "string", "conflicts": "string", "fragile_fields": "string", "mismatch": "bool"},
    **{"outcome": "string", "rules": "string", "product": "string", "rivals_mean": "double", "recourse": "string"},
}
#: A small error in a number is at most this many standard deviations.
SMALL = 0.25
_SHIFTS = np.linspace(-1, 1, 9)
# A search in an audit stops sooner than one for an applicant, and says so.
_BUDGET_REFUSED, _BUDGET_APPROVED = 500_000, 30_000


@dataclass(frozen=True, eq=False)
class Auditor:
    """All that a worker needs. It is sent whole, so workers share no files with the workspace."""

    deployment: Deployment
    settings: Settings
    rules: tuple[Rule, ...]
    options: Options
    #: By application: whether the lender approved. Empty where no real decision is audited.
    recorded: Mapping[str, bool]
    #: By application, where the decision names one.
    products: Mapping[str, str]

    def __post_init__(self) -> None:
        self.deployment.others.unlike("rivals", self.options.threshold)  # once, and not in each worker

    def inquiry(self, person: Applicant) -> Inquiry:
        claims, recorded = claims_of(rules=self.rules), self.recorded.get(person.id)
        return Inquiry(self.deployment, self.settings, person, claims, self.options, recorded=recorded)

    def measure(self, people: People) -> list[dict[str, Any]]:
        """`COLUMNS`, with the places of the `broken` rules for `conflicts`, and `dissenters`: a bit per rival."""
        scores = self.deployment.others.rivals.scores(people.rows).T
        return [self._one(self.inquiry(person), own) for person, own in zip(people, scores, strict=True)]

    def _one(self, inquiry: Inquiry, scores: Array) -> dict[str, Any]:
        decision = inquiry.decision
        inquiry.vote = vote = self.deployment.others.vote(inquiry.subject.point, decision, scores)
        budget = _BUDGET_APPROVED if decision.approved else _BUDGET_REFUSED
        search = nearest(inquiry.subject, inquiry.alternatives.rooms, TWIN_CHANGES, budget=budget)
        inquiry.explanations = Explanations(
            inquiry.subject, self.options, check_stability=False, exact_only=decision.approved, nearest=search
        )
        verdict = judge(inquiry, in_full=False)
        if verdict.missing:
            raise RuntimeError(f"The audit could not check: {', '.join(verdict.missing)}")
        return {
            "id": inquiry.applicant.id,
            **{name: getattr(decision, name) for name in ("probability_good", "threshold", "model", "outcome")},
            "rules": ";".join(rule.name for rule in decision.rules),
            "pending": inquiry.pending,
            "approved": inquiry.approved,
            "mismatch": inquiry.mismatch,
            "level": verdict.level.value,
            "close_call": bool(verdict.close_call),
            "training_row": inquiry.memorised,
            "rivals": len(scores),
            "rivals_approve": vote.approval.hits,
            "dissent": vote.dissent.value,
            "dissent_low": vote.dissent.low,
            "theta": vote.theta,
            "rivals_mean": vote.counting_mean,
            "recourse": None if decision.approved else inquiry.alternatives.recourse(_BUDGET_APPROVED),
            **_counterfactual(inquiry, search),
            "broken": [at for at, rule in enumerate(self.rules) if conflict(inquiry.explanations, rule)],
            "fragile_fields": json.dumps(fragile_fields(inquiry.subject), ensure_ascii=False),
            "dissenters": np.packbits(vote.votes != decision.approved).tobytes().hex(),
        }


def _counterfactual(inquiry: Inquiry, search: Search) -> dict[str, Any]:
    found = next(iter(search.found), None)
    return {
        "counterfactual": found and json.dumps(found.changes, ensure_ascii=False),
        "distance": found and found.distance,
        "kind": found and inquiry.alternatives.kind(found),
        "proven_nearest": found and found.proven_nearest,
        "search": search.outcome,
    }


def fragile_fields(subject: Subject) -> list[str]:
    """The fields in which one small error flips the decision: a number a little off, the next rank, another level."""
    columns, values = [], []
    for column in subject.columns:
        field, own = subject.schema.fields[column], subject.numbers[column]
        if field.kind == "unordered":
            tried = subject.space.seen[column]
        else:
            reach = max(field.step, 1 if field.levels else SMALL * subject.space.scale[column])
            tried = np.round(own + reach * (_SHIFTS[::4] if field.levels else _SHIFTS), field.decimals)
            tried = tried[(tried >= field.bounds[0]) & (tried <= field.bounds[1])]
        columns += [column] * len(tried)
        values.append(tried)
    rows = subject.copies(len(columns))
    rows[np.arange(len(columns)), columns] = np.concatenate(values)
    return [subject.schema.names[column] for column in np.unique(np.array(columns, int)[~subject.agrees(rows)])]
