"""What the audit finds for each person. It takes the same path as an applicant's own check."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from contest_core.datasets.applicants import People
from contest_core.explainers.counterfactual import Search, nearest
from contest_core.explainers.explanations import Explanations
from contest_core.explainers.options import Options
from contest_core.explainers.subject import Subject
from contest_core.inquiry.account import Account
from contest_core.judging.grounds import claims_of
from contest_core.judging.grounds.continuity import TWIN_CHANGES
from contest_core.judging.grounds.inquiry import Inquiry
from contest_core.judging.grounds.standards import Standards
from contest_core.judging.rules import Rule, RuleResult
from contest_core.models import Decider, Outcome
from contest_core.schema import Applicant, Array
from contest_core.workspace.deployment import Deployment

#: A small error in a number is at most this many standard deviations.
SMALL = 0.25
_SHIFTS = np.linspace(-1, 1, 9)
# A search in an audit stops sooner than one for an applicant, and says so.
_BUDGET_REFUSED = 500_000
_BUDGET_APPROVED = 30_000


@dataclass(frozen=True, eq=False, kw_only=True)
class Applications(People):
    """People, with what the lender's files say of each. Two rows may share an id, so these go by place."""

    #: Whether the lender approved, or None where only the model's decision is audited.
    recorded: Sequence[bool | None]
    products: Sequence[str]

    @staticmethod
    def made_of(people: People, recorded: Sequence[bool | None], products: Sequence[str]) -> "Applications":
        lines = people.lines or range(len(people))
        return Applications(
            people.schema, people.ids, people.rows, people.given, lines=lines, recorded=recorded, products=products
        )

    def part(self, span: slice) -> "Applications":
        names = ("ids", "rows", "lines", "recorded", "products")
        return replace(self, **{name: getattr(self, name)[span] for name in names})


@dataclass(frozen=True, eq=False)
class Auditor:
    """All that a worker needs. It is sent whole, so workers share no files with the workspace."""

    deployment: Deployment
    settings: Standards
    rules: tuple[Rule, ...]
    options: Options

    def __post_init__(self) -> None:
        _ = self.unlike  # once, and not in each worker

    @property
    def unlike(self) -> str:
        """Why the rivals cannot stand for the model, if so."""
        return self.deployment.others.unlike("rivals", self.options.threshold)

    @property
    def key(self) -> str:
        """Changes with anything here that a result depends on. Rivals are known by what they score."""
        deployment = self.deployment
        dataset = self.deployment.dataset
        parts = [deployment.model.fingerprint, deployment.spec, deployment.schema.fields, dataset.ids]
        parts.append(list(deployment.space.relations))
        digest = hashlib.sha256(repr([*parts, self.settings, self.rules, self.options]).encode())
        rivals = deployment.others.rivals.scores(deployment.test.rows[:20])
        for array in (dataset.rows, dataset.repaid, *dataset.split, deployment.training.rows, rivals):
            digest.update(array.tobytes())
        return digest.hexdigest()

    def inquiry(self, person: Applicant, recorded: bool | None = None) -> Inquiry:
        claims = claims_of(rules=self.rules)
        return Inquiry(self.deployment, self.settings, person, claims, self.options, recorded=recorded)

    def measure(self, people: Applications) -> list[dict[str, Any]]:
        """Rules are given by their places, and `dissenters` has a bit for each rival."""
        scores = self.deployment.others.rivals.scores(people.rows).T
        inquiries = map(self.inquiry, people, people.recorded)
        return [self._one(inquiry, own) for inquiry, own in zip(inquiries, scores, strict=True)]

    def _one(self, inquiry: Inquiry, scores: Array) -> dict[str, Any]:
        decision = inquiry.decision
        vote = self.deployment.others.vote(inquiry.subject.point, decision, scores)
        inquiry.vote = vote
        budget = _BUDGET_APPROVED if decision.approved else _BUDGET_REFUSED
        search = nearest(inquiry.subject, inquiry.alternatives.rooms, TWIN_CHANGES, budget=budget)
        inquiry.explanations = Explanations(
            inquiry.subject, self.options, only_counted=True, exact_only=decision.approved, nearest=search
        )
        account = Account(inquiry)
        verdict = account.verdict
        if verdict.missing:
            raise RuntimeError(f"The audit could not check: {', '.join(verdict.missing)}")
        return {
            "id": inquiry.applicant.id,
            **{name: getattr(decision, name) for name in ("probability_good", "threshold", "model", "outcome")},
            "rules": ";".join(rule.name for rule in decision.rules),
            "points": float(decision.scale.of(decision.probability_good)) if decision.scale else None,
            "lender_outcome": account.outcome.value,
            "vote_void": account.vote_void and account.vote_void.value,
            "approved": account.outcome is Outcome.APPROVED,
            "mismatch": account.decider is Decider.LENDER,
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
            "broken": self._rules_with(RuleResult.CONFLICT, account),
            "unsettled": self._rules_with(RuleResult.UNSETTLED, account),
            "fragile_fields": json.dumps(fragile_fields(inquiry.subject), ensure_ascii=False),
            "dissenters": np.packbits(vote.votes != decision.approved).tobytes().hex(),
        }

    def _rules_with(self, result: RuleResult, account: Account) -> list[int]:
        found = [tested.rule for tested in account.rules if tested.result is result]
        return [at for at, rule in enumerate(self.rules) if rule in found]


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
    columns = []
    values = []
    for column in subject.columns:
        field = subject.schema.fields[column]
        own = subject.numbers[column]
        if field.kind == "unordered":
            tried = subject.space.seen[column]
        else:
            if field.levels:
                shifts = max(field.step, 1) * _SHIFTS[::4]
            else:
                shifts = max(field.step, SMALL * subject.space.scale[column]) * _SHIFTS
            tried = np.round(own + shifts, field.decimals)
            tried = tried[(tried >= field.bounds[0]) & (tried <= field.bounds[1])]
        columns += [column] * len(tried)
        values.append(tried)
    rows = subject.copies(len(columns))
    rows[np.arange(len(columns)), columns] = np.concatenate(values)
    return [subject.schema.names[column] for column in np.unique(np.array(columns, int)[~subject.agrees(rows)])]
