"""An inquiry as it stands once an officer has answered some of its claims."""

from dataclasses import replace

from contest_core.cases.history import History, Standing
from contest_core.judging.grounds import Claim, Claims
from contest_core.judging.grounds.inquiry import Inquiry


def applied(inquiry: Inquiry, history: History) -> tuple[Inquiry, tuple[Claim, ...]]:
    """The inquiry with the claims that count, and the claims that were rejected.

    What was filed counts even if the draft has lost it, and under the lender's settings of that day. What was typed
    since takes the place of a filed claim on the same point, unless the decision has been overturned. A rule stays
    broken whatever an officer answers, so rules are left as they are.
    """
    if (case := history.current) is None:
        return inquiry, ()
    filed = [claim for claim in case.ruled or _answered_before(history) if not claim.rule]
    typed = [claim for claim in inquiry.claims if not claim.rule and _said(claim) not in map(_said, filed)]
    if history.standing is Standing.OVERTURNED:
        typed = []
    kept = [claim for claim in filed if claim.standing != "rejected" and not _is_replaced(claim, typed)]
    rejected = tuple(claim for claim in filed if claim.standing == "rejected")
    stated = [*kept, *typed]
    answered = case.reply is not None or bool(stated)
    heard = replace(
        inquiry,
        claims=Claims([*stated, *(claim for claim in inquiry.claims if claim.rule)]),
        settings=case.snapshot.settings,
        proven=answered and all(claim.standing == "accepted" for claim in stated),
    )
    heard.learn_from(inquiry)
    return heard, rejected


def _answered_before(history: History) -> list[Claim]:
    """The lender's own review holds no claims, and leaves the answers in the applicant's case as they are."""
    return [claim for claim in history.dispute.ruled if claim.standing != "claimed"] if history.dispute else []


def _said(claim: Claim) -> tuple[object, ...]:
    return claim.kind, claim.field, claim.value if claim.field else claim.claimed.strip()


def _is_replaced(filed: Claim, typed: list[Claim]) -> bool:
    return bool(filed.field) and any(claim.field == filed.field for claim in typed)
