"""A whole assessment as plain data: the JSON that `contest assess --json` prints."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any, NotRequired, TypedDict

from contest_core.advice.advice import Advice
from contest_core.explainers.anchors import Anchor
from contest_core.explainers.counterfactual import Counterfactual
from contest_core.failures import log_failure
from contest_core.inquiry.account import Account
from contest_core.judging.evidence.overruling import break_even_ratio
from contest_core.judging.grounds import overruling, reason
from contest_core.judging.grounds.inquiry import Inquiry
from contest_core.judging.rules import ReasonRule
from contest_core.judging.verdict import phrases
from contest_core.models import Decider, Decision, Outcome
from contest_core.wording import worded

Json = dict[str, Any]
FORMAT = 1


class DecisionData(TypedDict):
    probability_good: float
    threshold: float
    model: str
    approved: bool
    mismatch: bool
    outcome: str
    rules: list[str]
    points: NotRequired[float]
    cutoff: NotRequired[float]


class FindingData(TypedDict):
    ground: str
    level: str
    conditional: bool
    falls: bool
    summary: str
    assumption: str
    numbers: dict[str, object]
    shared_by: dict[str, int] | None


class VerdictData(TypedDict):
    level: str
    if_proven: str
    answer: str
    close_call: bool
    notes: list[str]
    missing: list[str]


def assessment(account: Account) -> Json:
    """A part that breaks is null and is named under `failed`. The other parts stand."""
    inquiry = account.inquiry
    result = _basics(account)
    parts: dict[str, Callable[[Inquiry], Any]] = {
        "reasons": lambda i: [
            asdict(effect) | {"alone": i.alternatives.alone(effect.field)} for effect in i.explanations.reasons.effects
        ],
        "main_reasons": lambda _: [reason.field for reason in account.reasons],
        "rule_results": lambda _: [
            {"number": tested.number, "result": tested.result.value, "why": tested.why} for tested in account.rules
        ],
        "counterfactuals": lambda i: [_counterfactual(i, c) for c in i.alternatives.of_any_kind.found],
        "counterfactual_search": lambda i: i.alternatives.of_any_kind.outcome,
        "advice": _advice,
        "lasting_advice": lambda i: _weighed(i, i.alternatives.lasting_advice),
        "safest_advice": lambda i: _weighed(i, i.alternatives.safest_advice),
        "loan_offer": lambda i: _weighed(i, i.alternatives.offer),
        "waiting": lambda i: _weighed(i, i.alternatives.waiting),
        "check_first": lambda i: [vars(suspect) for suspect in i.check_first],
        "contesting": _contesting,
        "lime": _lime,
        "anchor": _anchor,
        "multiplicity": _multiplicity,
        "corrections": _corrections,
        "evidence": _evidence,
    }
    failed = []
    for name, part in parts.items():
        try:
            result[name] = part(inquiry)
        except Exception as error:
            log_failure(name, error)
            result[name] = None
            failed.append(name)
    return result | _verdict(account) | {"failed": failed}


def _verdict(account: Account) -> Json:
    verdict = account.full_verdict
    answer = account.answer
    return {
        "grounds": {name: ground.status.value for name, ground in account.grounds.items()},
        "findings": [finding.model_dump(mode="json") for finding in verdict.findings],
        "verdict": {
            "level": verdict.level.value,
            "if_proven": verdict.if_proven.value,
            "answer": str(phrases.sentences(answer.headline, answer.detail if account.lacking else "")),
            "close_call": bool(verdict.close_call),
            "notes": [str(worded(note)) for note in (verdict.close_call, *verdict.notes) if note],
            "missing": [str(worded(name)) for name in verdict.missing],
        },
    }


def _basics(account: Account) -> Json:
    inquiry = account.inquiry
    return {
        "format": FORMAT,
        "id": inquiry.applicant.id,
        "record": dict(inquiry.applicant.values),
        "training_row": inquiry.memorised,
        "unseen": inquiry.unseen,
        "decision": decision_data(account.decision, account.outcome, account.decider),
        "settings": {"model": inquiry.deployment.name, **inquiry.options.model_dump(mode="json")},
        "rules": [rule.model_dump(mode="json", exclude_none=True) for rule in inquiry.claims.rules],
    }


def decision_data(decision: Decision, outcome: Outcome, decider: Decider) -> Json:
    """The key `outcome` is the model's, and `approved` the lender's."""
    data = {name: getattr(decision, name) for name in ("probability_good", "threshold", "model")}
    data["outcome"] = decision.outcome.value
    data["rules"] = [rule.name for rule in decision.rules]
    if scale := decision.scale:
        data |= {"points": float(scale.of(decision.probability_good)), "cutoff": scale.cutoff(decision.threshold)}
    return data | {"approved": outcome is Outcome.APPROVED, "mismatch": decider is Decider.LENDER}


def _counterfactual(inquiry: Inquiry, counterfactual: Counterfactual) -> Json:
    data = asdict(counterfactual) | {"following": list(counterfactual.following)}
    for key in ("wait_months", "following"):
        if not data[key]:
            del data[key]
    return data | {"kind": inquiry.alternatives.kind(counterfactual)}


def _weighed(inquiry: Inquiry, advice: Advice | None) -> Json | None:
    if advice is None:
        return None
    return _counterfactual(inquiry, advice.counterfactual) | {
        "typicality": advice.typicality,
        "rivals_approve": advice.rivals.hits,
    }


def _advice(inquiry: Inquiry) -> Json:
    alternatives = inquiry.alternatives
    return {
        "search": alternatives.feasible.outcome,
        "found": [_weighed(inquiry, advice) for advice in alternatives.advice],
        "with_any_number_of_changes": alternatives.recourse(),
    }


def _contesting(inquiry: Inquiry) -> Json:
    alternatives = inquiry.alternatives
    return {
        "search": alternatives.contesting.outcome,
        "found": [_counterfactual(inquiry, found) for found in alternatives.contesting.found],
        "protected_alone": [flip.changes for flip in alternatives.protected_flips],
        "contradictions": [
            {"field": pair.field, "up": pair.up.changes, "down": pair.down.changes}
            for pair in alternatives.contradictions
        ],
    }


def _lime(inquiry: Inquiry) -> Json:
    surrogate = inquiry.explanations.surrogate
    return asdict(surrogate) | {"neighbourhood": surrogate.neighbourhood.model_dump()}


def _rule_of(anchor: Anchor) -> Json:
    return {
        "conditions": [condition.to_dict() for condition in anchor.conditions],
        "precision": anchor.agreement.precision,
        "precision_low": anchor.agreement.low,
        "samples": anchor.agreement.samples,
        "eligible": anchor.eligible,
        "coverage": anchor.coverage,
    }


def _anchor(inquiry: Inquiry) -> Json:
    explanations = inquiry.explanations
    anchor = inquiry.explanations.anchor
    rules = [rule for rule in inquiry.claims.rules if isinstance(rule, ReasonRule)]
    checks = [reason.check(explanations, rule, inquiry.outcome) for rule in rules]
    return {
        **_rule_of(anchor),
        "short": _rule_of(explanations.short_anchor),
        **{name: getattr(anchor, name) for name in ("target", "sampler", "engine", "bins")},
        "steps": [
            {"precision": agreement.precision, "precision_low": agreement.low, "coverage": coverage}
            for agreement, coverage in explanations.anchor_steps
        ],
        "reason_rules": [
            {
                "overlap": c.overlap,
                "delta": c.delta,
                "conflict": c.conflict,
                "training_rows": c.counts and asdict(c.counts),
            }
            for c in checks
        ],
    }


def _multiplicity(inquiry: Inquiry) -> Json:
    vote = inquiry.vote
    return {
        "models": vote.approval.trials,
        "approve": vote.approval.hits,
        "mean_score": vote.mean,
        "theta": vote.theta,
        "theta_interval": list(vote.theta_interval),
        "dissent": vote.dissent.value,
        "dissent_interval": [vote.dissent.low, vote.dissent.high],
        "spread": vote.spread,
        "stand_ins": vote.stand_ins,
        "unlike": str(worded(vote.unlike)),
        "families": {name: {"models": share.trials, "approve": share.hits} for name, share in vote.by_family.items()},
    }


def _corrections(inquiry: Inquiry) -> Json:
    corrected = inquiry.if_true.corrected
    return {
        "fields": [asdict(correction) for correction in corrected.corrections],
        "probability_good": corrected.after.probability_good,
        "approved": corrected.after.approved,
        "smallest_sets": [list(names) for names in corrected.smallest_sets],
    }


def _evidence(inquiry: Inquiry) -> Json:
    measured = None
    if found := inquiry.if_true.measured:
        measured = {"values": dict(found.values), "models": found.crossed.trials, "crossed": found.crossed.hits}
    return {
        "measured": measured,
        "other": list(inquiry.claims.other_evidence),
        "break_even_ratio": break_even_ratio(overruling.judged_basis(inquiry)),
    }
