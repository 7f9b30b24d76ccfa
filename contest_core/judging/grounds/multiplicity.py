"""Second opinions (Theorem 4): equally good models decide otherwise. Nobody has to claim it."""

from bisect import bisect_left
from typing import Literal, assert_never

from contest_core.intervals import Share
from contest_core.judging.evidence.multiplicity import Vote
from contest_core.judging.evidence.peers import Peers
from contest_core.judging.evidence.supposition import Supposition
from contest_core.judging.grounds.ground import Found, Ground, Results, together_or_alone
from contest_core.judging.grounds.inquiry import Inquiry, Void
from contest_core.judging.grounds.standards import DissentLevels
from contest_core.judging.verdict import Finding, Rung, phrases
from contest_core.wording import Text


def test(inquiry: Inquiry) -> Results:
    """The theorem assumes true data, so the vote is taken on the lender's record and on the person's."""
    levels = inquiry.settings.dissent
    if_true = inquiry.if_true
    disputed = if_true.moves and not inquiry.proven
    verified = if_true.moves and inquiry.proven
    words = in_words(inquiry.vote, corrected=verified)
    theirs = in_words(if_true.vote, corrected=True) if disputed else ""

    def count(peers: Peers) -> Share:
        return peers.among(outvotes(vote, levels) for vote in peers.votes())

    def if_corrected(supposed: Supposition) -> Found | None:
        holds = outvotes(supposed.vote, levels) and not supposed.corrected.flips
        return Found(_finding(supposed.vote, corrected=True)) if holds else None

    void = inquiry.void("rivals")
    if void is Void.RULED:
        yield phrases.no_vote()
    elif void:
        yield phrases.sentences(words, why_void(inquiry, void))
    elif inquiry.proven and if_true.corrected.flips:  # the model was not unlucky: its data were wrong
        yield in_words(if_true.vote, corrected=True)
    elif outvotes(inquiry.vote, levels):
        falls = disputed and not outvotes(if_true.vote, levels)
        warning = Text("grounds.vote.falls") if falls else ""
        yield Found(_finding(inquiry.vote, verified=verified), count).adding(theirs, warning, falls=falls)
    elif disputed and (found := together_or_alone(inquiry, if_corrected)):
        yield found
    elif not close_call(inquiry):
        yield phrases.sentences(words, Text("grounds.vote.no-ground"), theirs)
    elif theirs:
        yield theirs


def why_void(inquiry: Inquiry, void: Void) -> str:
    match void:
        case Void.RULED:
            return phrases.no_vote()
        case Void.MEMORISED:
            return phrases.memorised()
        case Void.MISMATCH:
            return phrases.not_the_models()
        case Void.UNLIKE:
            return Text("grounds.vote.unlike", why=inquiry.vote.unlike)
        case _:
            assert_never(void)


def outvotes(vote: Vote, levels: DissentLevels) -> bool:
    return vote.dissent.low > levels.overturn


def votes_needed(rivals: int, levels: DissentLevels) -> int | None:
    least = bisect_left(range(rivals + 1), True, key=lambda hits: Share(hits, rivals).low > levels.overturn)
    return least if least <= rivals else None


def in_words(vote: Vote, *, corrected: bool = False) -> str:
    if vote.ruled:
        return Text("grounds.vote.ruled.corrected" if corrected else "grounds.vote.ruled.recorded")
    yes = vote.approval
    record: Literal["corrected", "recorded"] = "corrected" if corrected else "recorded"
    return Text(f"grounds.vote.{record}.{vote.kind}", hits=yes.hits, trials=yes.trials)


def _finding(vote: Vote, *, corrected: bool = False, verified: bool = False) -> Finding:
    """`corrected` is for a vote on corrections that are not proven yet, and `verified` for one on those that are."""
    moved = corrected or verified
    words = in_words(vote, corrected=moved)
    record: Literal["corrected", "recorded"] = "corrected" if corrected else "recorded"
    voters: Literal["stand-ins", "equals"] = "stand-ins" if vote.stand_ins else "equals"
    return Finding(
        ground="multiplicity",
        level=Rung.EPISTEMIC,
        conditional=corrected,
        summary=Text("grounds.vote.found-corrected" if moved else "grounds.vote.found", vote=words),
        assumption=Text(f"grounds.vote.if-{record}.{voters}"),
        numbers={"dissent": vote.dissent.value, "dissent_low": vote.dissent.low, "theta": vote.theta},
    )


def close_call(inquiry: Inquiry) -> str:
    """Many rivals dissent, but too few for a rung."""
    if inquiry.void("rivals") or (inquiry.proven and inquiry.if_true.corrected.flips):
        return ""
    vote = inquiry.vote
    levels = inquiry.settings.dissent
    if not levels.close_call <= vote.dissent.low <= levels.overturn:
        return ""
    return Text(
        "grounds.vote.close-call",
        vote=in_words(vote, corrected=inquiry.proven and inquiry.if_true.moves),
        theta=vote.theta,
    )


GROUND = Ground("multiplicity", test)
