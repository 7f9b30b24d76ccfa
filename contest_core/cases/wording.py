"""One name for each thing at the desk, in pages, letters and exports."""

from datetime import date

from contest_core.cases.case import Case, Claim, Status
from contest_core.cases.snapshot import Snapshot
from contest_core.verdict import Verdict, phrases

STATUSES: dict[Status, str] = {
    "open": "Under review",
    "proof_requested": "Proof requested",
    "appealed": "Under appeal",
    "upheld": "Decision upheld",
    "overturned": "Decision overturned",
    "withdrawn": "Withdrawn",
    "erased": "Erased",
}
ANSWERS = {"accepted": "Accepted", "rejected": "Rejected", "proof_requested": "Proof requested"}
KINDS = {"correction": "Wrong data", "evidence": "New evidence", "other_evidence": "New evidence", "rule": "A rule"}
MESSAGES = {
    "proof_request": "Request for proof",
    "answer": "From the applicant",
    "amendment": "Added by the applicant",
    "note": "From the lender",
    "extension": "More time",
    "withdrawal": "Withdrawal",
    "erasure_request": "Request for erasure",
    "hold": "Legal hold",
}
GROUNDS: dict[str, str] = {**{str(name): words for name, words in phrases.GROUNDS.items()}, "none": "No finding"}
GROUNDS["mismatch"] = "Decision and model differ"
#: By `strength`.
STRENGTHS = (
    *("No finding", "Not enough to overturn", "Close call", "Grounds, unless the claims are true"),
    *("Grounds, if proven", "Grounds to overturn", "Decision and model differ"),
)
ADVICE = {
    "overturn": "Contest advises overturning the decision.",
    "uphold": "Contest finds no ground to overturn the decision.",
    "judge": "Contest gives no advice. This case needs your judgement.",
}
KEPT = "The data must be kept for now, because of a legal duty or claim (GDPR Art. 17(3))."


def strength(verdict: Verdict) -> int:
    now, proven = verdict.level.overturns, verdict.if_proven.overturns
    reached = [bool(verdict.findings), bool(verdict.close_call), now, proven, now and proven, verdict.mismatch]
    ranks = [rank for rank, met in enumerate(reached, 1) if met]
    return max(ranks, default=0) if verdict.refused or verdict.mismatch else 0


def day(when: date) -> str:
    return f"{when.day} {when:%B %Y}"


def claim_in_words(claim: Claim) -> str:
    differs = claim.recorded not in ("", claim.claimed)
    return f"{claim.title}: {claim.claimed}" + (f" (the record has: {claim.recorded})" if differs else "")


def since_filing(case: Case) -> list[tuple[str, str]]:
    """The messages and the appeal in their order, each with a heading."""
    told = [
        (", ".join([MESSAGES[message.kind], day(message.on), *([message.by.name] if message.by else [])]), message.text)
        for message in case.messages
    ]
    if case.is_appeal:
        told.insert(case.round_start, (f"Appeal, {day(case.round.received)}", case.round.statement))
    return told


def first_decision(frozen: Snapshot) -> str:
    """The lender's decision, and then the model's."""
    verdict = frozen.verdict
    outcome = f"The application was {phrases.outcome(not verdict.refused)}."
    return f"{phrases.mismatch(verdict.refused) if verdict.mismatch else outcome} {phrases.by_model(frozen.decision)}"


def outcome_in_words(outcome: str) -> str:
    return "The decision is overturned." if outcome == "overturned" else "The decision stands."


def where_to_go(case: Case, authority: str, may_appeal: bool) -> list[str]:
    appeal = f"You may appeal once, on the page where you filed case {case.reference}. Another officer then decides."
    return [
        *([appeal] if may_appeal else []),
        f"You may complain to {authority or 'your data protection authority'} (GDPR Art. 77), and you may go to court.",
        "You may have a copy of your data (Art. 15), have it corrected (Art. 16), and ask for its erasure (Art. 17).",
    ]
