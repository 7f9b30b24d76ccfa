"""From an inquiry to its verdict. Claims are proven one by one, so each is judged alone, and all together."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from contest_core.inquiry.peers import Peers, peers_of
from contest_core.inquiry.supposition import Supposition
from contest_core.intervals import Share
from contest_core.rules import ReasonRule, Rule
from contest_core.rules.reason import meets
from contest_core.verdict import Finding, Verdict, grounds, phrases
from contest_core.verdict.conflicts import conflict_finding
from contest_core.verdict.ladder import strongest_first
from contest_core.workspace.failures import try_or_none

if TYPE_CHECKING:
    from contest_core.inquiry.inquiry import Inquiry


class Found(NamedTuple):
    finding: Finding
    #: Counts the peers who get it too.
    share: Callable[[Peers], Share] | None = None

    def changed(self, **changes: object) -> "Found":
        return self._replace(finding=self.finding.model_copy(update=changes))


#: Findings, and notes on what raises no level.
Results = Iterable[Found | str]


def judge(inquiry: "Inquiry", count_peers: bool) -> Verdict:
    """A check that breaks is named in the verdict, and the others still count."""
    findings: list[Finding] = []
    notes: list[str] = []

    def run(test: Callable[["Inquiry"], Results]) -> bool:
        for result in test(inquiry):
            if isinstance(result, str):
                notes.append(result)
            else:
                findings.append(_with_peers(inquiry, result) if count_peers else result.finding)
        return True

    tests = [("overruling", evidence), ("correction", corrections), ("multiplicity", second_opinions)]
    tests += [("reason", policy), *((rule.kind, partial(conflict, rule=rule)) for rule in inquiry.claims.rules)]
    named = [(phrases.GROUNDS[ground], test) for ground, test in tests]  # type: ignore[index]
    missing = [name for name, test in named if not try_or_none(name, partial(run, test))]
    return Verdict(
        approved=inquiry.decision.approved,
        mismatch=inquiry.mismatch,
        findings=strongest_first(findings),
        close_call="" if phrases.GROUNDS["multiplicity"] in missing else inquiry.close_call,
        notes=tuple(notes),
        missing=tuple(dict.fromkeys(missing)),
    )


def first_finding(inquiry: "Inquiry", results: Results) -> Finding | None:
    return next((_with_peers(inquiry, result) for result in results if isinstance(result, Found)), None)


def _with_peers(inquiry: "Inquiry", found: Found) -> Finding:
    peers = peers_of(inquiry.deployment, inquiry.options, inquiry.decision.approved)
    return found.changed(shared_by=found.share(peers) if found.share else None).finding


def _together_or_alone(inquiry: "Inquiry", test: Callable[[Supposition], Found | None]) -> Found | None:
    """What all claims together show. Failing that, what fewer would show if the rest could not be proven."""
    if (found := test(inquiry.claimed)) or inquiry.claims.proven:
        return found
    found = next(filter(None, map(test, inquiry.claimed.parts())), None)
    return found and found.changed(falls=True, assumption=f"{found.finding.assumption} {phrases.FALLS}")


def conflict(inquiry: "Inquiry", rule: Rule) -> Results:
    if check := inquiry.explanations.conflict(rule):
        yield Found(conflict_finding(inquiry.schema, inquiry.subject, check), lambda peers: peers.conflict(rule))


def policy(inquiry: "Inquiry") -> Results:
    """An adopted rule binds the lender whatever its model says, so it is held against the recorded decision."""

    def test(rule: ReasonRule, supposed: Supposition) -> Found | None:
        if not meets(supposed.subject, rule):
            return None
        count = None if inquiry.mismatch else partial(Peers.meeting, rule=rule)
        return Found(grounds.policy_finding(inquiry.schema, rule, inquiry.claims.proven), count)

    for rule in (rule.checked(inquiry.schema) for rule in inquiry.settings.adopted_rules):
        if rule.approves != inquiry.approved and (found := _together_or_alone(inquiry, partial(test, rule))):
            yield found


def second_opinions(inquiry: "Inquiry") -> Results:
    """Theorem 4 assumes true data, so the vote is taken on the lender's record and on the person's."""
    levels, claimed, words = inquiry.settings.dissent, inquiry.claimed, grounds.vote_in_words(inquiry.vote)
    disputed = claimed.moves and not inquiry.claims.proven
    theirs = grounds.corrected_vote(claimed.vote) if disputed else ""

    def count(peers: Peers) -> Share:
        return peers.outvoted(levels.overturn)

    def if_corrected(supposed: Supposition) -> Found | None:
        finding = grounds.multiplicity_finding(supposed.vote, levels, corrected=True)
        return Found(finding) if finding and not supposed.corrected.flips else None

    if inquiry.memorised:
        yield f"{words} {phrases.MEMORISED}"
    elif inquiry.mismatch:
        yield f"{words} {phrases.NOT_THE_MODELS}"
    elif inquiry.vote.unlike:
        yield f"{words} {phrases.UNLIKE} {inquiry.vote.unlike}"
    elif inquiry.claims.proven and claimed.corrected.flips:  # the model was not unlucky: its data were wrong
        yield grounds.corrected_vote(claimed.vote)
    elif finding := grounds.multiplicity_finding(inquiry.vote, levels):
        falls = disputed and not grounds.multiplicity_finding(claimed.vote, levels)
        caveat = f"{finding.assumption} {theirs}{' If you are right, this ground falls away.' * falls}"
        yield Found(finding, count).changed(falls=falls, assumption=caveat.strip())
    elif disputed and (found := _together_or_alone(inquiry, if_corrected)):
        yield found
    elif not inquiry.close_call:
        yield f"{words} That is no ground against this decision. {theirs}".strip()
    elif theirs:
        yield theirs


def corrections(inquiry: "Inquiry") -> Results:
    def test(supposed: Supposition) -> Found | None:
        finding = grounds.correction_finding(inquiry.schema, supposed.corrected, inquiry.claims.proven)
        return Found(finding, lambda peers: peers.flipped_by(supposed.corrections)) if finding else None

    if not inquiry.corrected.corrections:
        return
    found = None if inquiry.mismatch else _together_or_alone(inquiry, test)
    if found:
        yield found
    if not found or found.finding.falls:
        yield grounds.correction_note(inquiry.corrected, inquiry.mismatch)


def evidence(inquiry: "Inquiry") -> Results:
    yield from measured_evidence(inquiry)
    ratio = inquiry.claims.judged_ratio
    if inquiry.mismatch:
        yield from ["Your other evidence is for an officer to weigh."] if inquiry.claims.other_evidence else []
    elif ratio is not None and (finding := grounds.judged_finding(inquiry.judged_basis, ratio)):
        yield Found(finding)
    elif inquiry.claims.other_evidence:
        needed = grounds.break_even_in_words(inquiry.judged_basis)
        yield f"Your other evidence counts only once an officer has weighed it. {needed}"


def measured_evidence(inquiry: "Inquiry") -> Iterator[Found | str]:
    def test(supposed: Supposition) -> Found | None:
        measured = supposed.measured
        if not (measured and (finding := grounds.measured_finding(inquiry.schema, measured, inquiry.claims.proven))):
            return None
        found = Found(finding, lambda peers: peers.overruled_by(supposed.evidence))
        own_process = inquiry.deployment.spec.rivals == "process"
        return found if own_process else found.changed(assumption=f"{finding.assumption} {phrases.RETRAINED}")

    if not (measured := inquiry.measured):
        return
    if inquiry.memorised:
        yield f"{grounds.measured_in_words(inquiry.schema, measured)} It counts for nothing on a training row."
    elif inquiry.mismatch:
        yield f"Your new evidence is for an officer to weigh. {phrases.NOT_THE_MODELS}"
    elif inquiry.retrained_unlike:
        yield f"{inquiry.retrained_unlike} An officer has to."
    else:
        found = _together_or_alone(inquiry, test)
        yield from [found] if found else []
        yield from [] if measured.overrules else [grounds.measured_note(inquiry.schema, measured)]
