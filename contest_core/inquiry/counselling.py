"""Advice in words. The dashboard, the page of details and the report all say the same."""

from typing import assert_never

from contest_core.advice.advice import Means
from contest_core.explainers.counterfactual import Counterfactual
from contest_core.explainers.counterfactual.waiting import LONGEST_WAIT, waiting_room
from contest_core.inquiry.account import Account
from contest_core.inquiry.statuses import AdviceStatus
from contest_core.judging.grounds.inquiry import Inquiry
from contest_core.judging.verdict import phrases
from contest_core.wording import Text


def opening(account: Account) -> str:
    """What the reader must know before any advice, or why there is none."""
    inquiry = account.inquiry
    guessed = Text("advice.marks-guessed") if inquiry.alternatives.unconfirmed else ""
    status = account.advice_status
    match status:
        case AdviceStatus.NOT_NEEDED:
            return ""
        case AdviceStatus.FOUND:
            is_fragile = inquiry.deployment.is_trained("rivals") and not inquiry.alternatives.lasting_advice
            return _together(Text("advice.none-lasts") if is_fragile else "", guessed)
        case AdviceStatus.WITH_MORE_CHANGES:
            return _together(Text("advice.with-more-changes", most=inquiry.options.max_changes), guessed)
        case AdviceStatus.IF_FILLED:
            return Text("advice.if-filled")
        case AdviceStatus.NONE_EXISTS:
            waited = Text("advice.no-wait", years=LONGEST_WAIT // 12) if waiting_room(inquiry.subject) else ""
            may_be_referred = account.decision.band is not None and not (
                account.decision.referred or account.decision.rules
            )
            return _together(Text("advice.no-recourse"), waited, Text("advice.band-is-open") if may_be_referred else "")
        case AdviceStatus.UNCONFIRMED:
            return Text("advice.unconfirmed")
        case AdviceStatus.UNSETTLED:
            return _together(Text("explanations.no-advice"), guessed)
        case _:
            assert_never(status)


def what_it_takes(inquiry: Inquiry, advice: Counterfactual) -> str:
    """Who or what brings the changes about, where that is not simply the person."""
    means = inquiry.alternatives.means(advice)
    match means:
        case Means.TERMS:
            return _together(Text("advice.means.terms"), what_follows(inquiry, advice))
        case Means.EFFORT:
            return what_follows(inquiry, advice)
        case Means.TIME:
            return Text("advice.means.time", n=advice.wait_months)
        case Means.EFFORT_AND_TIME:
            return _together(Text("advice.means.effort-and-time", n=advice.wait_months), what_follows(inquiry, advice))
        case _:
            assert_never(means)


def what_follows(inquiry: Inquiry, found: Counterfactual) -> str:
    labels = [inquiry.schema[name].label for name in found.following]
    return Text("advice.follows", labels=labels, n=len(labels)) if labels else ""


def amounts(inquiry: Inquiry, advice: Counterfactual) -> str:
    """What advice asks, in each number's own unit."""
    parts = []
    for name, value in advice.chosen.items():
        field = inquiry.schema[name]
        move = field.numbers(field.encode(value)) - field.encode(inquiry.applicant.values[name])
        if not field.levels and abs(move) > 0:
            amount = field.amount(round(abs(float(move)), 9))
            parts.append(Text("advice.more" if move > 0 else "advice.less", label=field.label, amount=amount))
    return _together(*parts)


def _together(*parts: str) -> str:
    """Empty if all of them are."""
    return phrases.sentences(*parts) if any(parts) else ""
