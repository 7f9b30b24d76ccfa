"""The three things that can overturn a decision, each with its state."""

from typing import assert_never

from contest_core.cases.history import Standing
from contest_core.drawing.markup import Markup, chip, tag
from contest_core.drawing.sheet import Sheet
from contest_core.drawing.tracks import key
from contest_core.inquiry.account import Account
from contest_core.inquiry.board import Board
from contest_core.inquiry.statuses import GroundStatus, Overturning, TestedGround
from contest_core.judging.grounds import correction, overruling
from contest_core.judging.grounds.claim import ClaimKind
from contest_core.judging.grounds.inquiry import Void
from contest_core.judging.verdict import phrases
from contest_core.models import Decider, Outcome
from contest_core.wording import Text

_MOST_SUSPECTS = 3
_TONES = {
    GroundStatus.FOUND: "good",
    GroundStatus.IF_PROVEN: "good",
    GroundStatus.FALLS: "warn",
    GroundStatus.CLOSE_CALL: "warn",
    GroundStatus.FOR_OFFICER: "warn",
}


def title(name: Overturning) -> Text:
    return Text(f"dashboard.ground.{name}")


def _state(account: Account, ground: TestedGround, *words: str) -> Markup:
    """Nothing is to be overturned for a person who was approved, so their grounds get no mark."""
    status = ground.status
    head = tag("h3", title(ground.name))
    if account.outcome is not Outcome.APPROVED:
        head = tag("h3", title(ground.name), " ", chip(Text(f"dashboard.status.{status}"), _TONES.get(status, "")))
    facts = {"data_ground": ground.name, "data_status": status}
    return tag("div", head, tag("p", phrases.sentences(*words)), kind="ground", **facts)


def wrong_data(board: Board, sheet: Sheet) -> None:
    account = board.account
    ground = account.ground("correction")
    words = _about_corrections(account, ground)
    sheet.put(_state(account, ground, *words, _left_out(account, ground, "correction")))


def _left_out(account: Account, ground: TestedGround, *kinds: ClaimKind) -> str:
    """Which of the person's points the words before do not count."""
    inquiry = account.inquiry
    claimed_anew = {claim.field for claim in inquiry.claims if claim.field}
    rejected = [claim.title for claim in account.rejected if claim.kind in kinds and claim.field not in claimed_anew]
    waiting = [
        inquiry.schema[claim.field].label if claim.field else Text("cases.other-evidence")
        for claim in inquiry.claims
        if claim.kind in kinds and claim.standing == "claimed"
    ]
    parts = []
    if waiting and ground.status is GroundStatus.FOUND:
        parts.append(Text("dashboard.not-yet-counted", titles=waiting))
    if rejected and ground.status is not GroundStatus.REJECTED:
        parts.append(Text("dashboard.not-counted", titles=rejected))
    if ground.finding and account.standing is Standing.UPHELD:
        parts.append(Text("dashboard.not-in-reply" if ground.finding.conditional else "dashboard.upheld-anyway"))
    return phrases.sentences(*parts) if parts else ""


def _despite_what_ifs(board: Board) -> str:
    """The top of the page then says that the rule no longer refuses."""
    is_lifted = board.what_ifs and board.inquiry.if_true.corrected.after.rules and not board.shown.decision.rules
    return Text("dashboard.without-what-ifs") if is_lifted else ""


def _about_corrections(account: Account, ground: TestedGround) -> list[str]:
    inquiry = account.inquiry
    if ground.finding and ground.status is GroundStatus.FOUND:
        return [ground.finding.summary]
    if ground.finding:
        return [ground.finding.summary, ground.finding.assumption]
    if ground.status is GroundStatus.REJECTED:
        return [Text("dashboard.corrections-rejected")]
    if ground.status is not GroundStatus.NOT_CLAIMED:
        return [correction.note(inquiry.if_true.corrected, account.decider is Decider.LENDER)]
    if account.lacking:
        return list(account.lacking)
    labels = [inquiry.schema[suspect.field].label for suspect in inquiry.check_first[:_MOST_SUSPECTS]]
    if labels:
        return [Text("dashboard.is-it-true"), Text("dashboard.check-first", labels=labels)]
    return [Text("dashboard.is-it-true")]


def new_evidence(board: Board, sheet: Sheet) -> None:
    account = board.account
    ground = account.ground("overruling")
    words = [*_about_evidence(account, ground), _despite_what_ifs(board)]
    sheet.put(_state(account, ground, *words, _left_out(account, ground, "evidence", "other_evidence")))


def _about_evidence(account: Account, ground: TestedGround) -> list[str]:
    inquiry = account.inquiry
    if ground.finding and ground.status is GroundStatus.FALLS:
        return [ground.finding.summary, ground.finding.assumption]
    if ground.finding and ground.finding.conditional and not overruling.is_measured(ground.finding):
        return [ground.finding.summary, Text("grounds.judged.with-corrections")]
    if ground.finding:
        return [ground.finding.summary]
    if ground.status is GroundStatus.REJECTED:
        return [Text("dashboard.evidence-rejected")]
    if ground.status is GroundStatus.NOT_CLAIMED:
        return [overruling.ruled_out() if account.vote_void is Void.RULED else Text("dashboard.anything-new")]
    words: list[str] = []
    if ground.void:
        words.append(overruling.why_void(inquiry, ground.void))
    elif measured := inquiry.if_true.measured:
        words.append(overruling.why_no_ground(inquiry, measured))
    if any(claim.standing == "claimed" for claim in inquiry.claims.of("other_evidence")):
        words.append(Text("dashboard.evidence-waits"))
    elif inquiry.claims.other_evidence and ground.void is not Void.RULED and account.decider is not Decider.LENDER:
        is_needless = overruling.is_needless(inquiry)
        words.append(Text("grounds.judged.corrections-suffice" if is_needless else "dashboard.evidence-too-weak"))
    return words


def second_opinions(board: Board, sheet: Sheet) -> None:
    account = board.account
    ground = account.ground("multiplicity")
    if account.vote_void is Void.RULED:
        sheet.put(_state(account, ground, phrases.no_vote(), _despite_what_ifs(board)))
        return
    vote = account.vote
    counts = {"hits": vote.approval.hits, "trials": vote.approval.trials}
    words: list[str] = [Text(f"dashboard.vote.{vote.kind}", **counts)]
    words.append(_what_it_takes(account, ground))
    if board.edits:
        words.append(Text("dashboard.vote-after", hits=board.edited.vote.approval.hits))
    sheet.put(_state(account, ground, *words) + _ballot(board, faded=ground.void is not None))


def _what_it_takes(account: Account, ground: TestedGround) -> str:
    void = ground.void
    match void:
        case Void.MEMORISED | Void.MISMATCH | Void.UNLIKE:
            return Text(f"dashboard.vote-void.{void}")
        case Void.RULED | None:
            pass
        case _:
            assert_never(void)
    if account.outcome is Outcome.APPROVED:
        return ""
    if account.vote_is_needless:
        return Text("dashboard.vote-needless")
    needed = account.votes_needed
    takes = Text("dashboard.vote-needs", needed=needed) if needed else Text("dashboard.vote-too-few")
    if ground.finding and ground.status is not GroundStatus.FOUND:
        return phrases.sentences(takes, ground.finding.assumption)
    if ground.status is GroundStatus.CLOSE_CALL:
        return phrases.sentences(takes, Text("dashboard.vote-close"))
    return takes


def _ballot(board: Board, *, faded: bool) -> Markup:
    """The marks are grouped, since scattered ones would look like more."""
    pairs = list(zip(board.edited.vote.votes, board.account.vote.votes, strict=True))
    kinds = {"yes": (True, True), "yes changed": (True, False), "no changed": (False, True), "no": (False, False)}
    seats = [tag("i", kind=kind) * pairs.count(votes) for kind, votes in kinds.items()]
    legend = {"yes": Text("dashboard.key.approves"), "no": Text("dashboard.key.does-not")}
    if any(now != was for now, was in pairs):
        legend["changed"] = Text("dashboard.key.changed")
    return tag("div", *seats, kind="ballot void" if faded else "ballot", aria_hidden="true") + key(**legend)


def own_policy(board: Board, sheet: Sheet) -> None:
    account = board.account
    for finding in account.against_own_policy:
        head = tag("h3", Text("dashboard.own-policy"), " ", chip(phrases.force(finding, account.verdict), "good"))
        sheet.put(tag("div", head, tag("p", phrases.sentences(finding.summary, finding.assumption)), kind="ground"))
