"""New evidence (Theorem 6), either measured on the lender's history or judged by an officer."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal, Self, assert_never

from contest_core.explainers.explanations import Explanations
from contest_core.judging.evidence.overruling import NEEDED_SHARE, Measured, break_even_ratio
from contest_core.judging.evidence.supposition import Supposition
from contest_core.judging.grounds.claim import Claim
from contest_core.judging.grounds.ground import Found, Ground, Results, together_or_alone
from contest_core.judging.grounds.inquiry import Inquiry, Void
from contest_core.judging.verdict import Finding, Rung, phrases
from contest_core.models import Decision
from contest_core.schema import Schema, Value
from contest_core.wording import Text, number


class Evidence(Claim):
    """The value of a field that the model is not shown."""

    kind: Literal["evidence"] = "evidence"


class OtherEvidence(Claim):
    """Anything else, in the person's own words. To accept it, an officer gives its likelihood ratio."""

    kind: Literal["other_evidence"] = "other_evidence"

    def filed(self, schema: Schema, record: Mapping[str, Value], number: int) -> Self | None:
        key = "other" if number == 1 else f"other-{number}"
        text = self.claimed.strip()
        if not text:
            return None
        return self.changed(key=key, title=Text("cases.other-evidence"), claimed=text)

    def cannot_accept(self, ratio: float | None) -> str:
        if ratio:
            return ""
        return Text("cases.needs-ratio", title=self.title)


def test(inquiry: Inquiry) -> Results:
    if inquiry.if_true.corrected.after.rules and (inquiry.claims.evidence or inquiry.claims.other_evidence):
        yield ruled_out()
        return
    yield from _test_measured(inquiry)
    others = inquiry.claims.of("other_evidence")
    waiting = any(claim.standing == "claimed" for claim in others)
    if inquiry.mismatch:
        if waiting:
            yield Text("grounds.judged.officer")
    elif found := _test_judged(inquiry, [claim.ratio for claim in others if claim.ratio]):
        yield found
    elif waiting:
        yield Text("grounds.judged.waiting", needed=strength_needed(inquiry))
    elif ratio := max((claim.ratio or 0 for claim in others), default=0):
        yield Text("grounds.judged.short", ratio=ratio, needed=strength_needed(inquiry))


def _test_judged(inquiry: Inquiry, ratios: Sequence[float]) -> Found | None:
    """With the accepted corrections it is firm, as the officer has it. With the open ones too it waits for proof."""

    def outweighs(supposed: Supposition) -> Found | None:
        findings = (_judged(_basis(supposed), ratio) for ratio in ratios)
        return next(map(Found, filter(None, findings)), None)

    with_all = outweighs(inquiry.if_true)
    if inquiry.proven or not ratios:
        return with_all
    accepted = {claim.field: claim.value for claim in inquiry.claims.of("correction") if claim.standing == "accepted"}
    firm = outweighs(replace(inquiry.if_true, corrections=accepted))
    if firm and not (with_all or inquiry.if_true.corrected.flips):
        return firm.adding(Text("grounds.falls"), falls=True)
    if firm or not with_all:
        return firm
    needing_proof = with_all.adding(Text("grounds.judged.with-corrections")).finding
    return Found(needing_proof.model_copy(update={"conditional": True}))


def _test_measured(inquiry: Inquiry) -> Results:
    def overrules(supposed: Supposition) -> Found | None:
        def peer_too(peer: Explanations) -> bool:
            return (
                not peer.subject.decision.rules
                and inquiry.others.retrained.measure(
                    peer.subject.point, supposed.evidence, peer.subject.decision
                ).overrules
            )

        if not (supposed.measured and supposed.measured.overrules):
            return None
        key = tuple(supposed.evidence.items())
        found = Found(_measured(inquiry, supposed.measured), lambda peers: peers.share(key, peer_too))
        spec = inquiry.others.spec
        if spec.rivals == "process" or not spec.imported:
            return found
        return found.adding(Text("grounds.measured.stand-ins"))

    if not (measured := inquiry.if_true.measured):
        return
    if void := inquiry.void("retrained"):
        yield why_void(inquiry, void)
        return
    if found := together_or_alone(inquiry, overrules):
        yield found
    if not measured.overrules:
        yield why_no_ground(inquiry, measured)


def why_void(inquiry: Inquiry, void: Void) -> str:
    match void:
        case Void.RULED:
            return ruled_out()
        case Void.MEMORISED:
            measured = inquiry.if_true.measured
            return Text("grounds.measured.memorised", measured=in_words(inquiry.schema, measured) if measured else "")
        case Void.MISMATCH:
            return phrases.sentences(Text("grounds.measured.officer"), phrases.not_the_models())
        case Void.UNLIKE:
            why = Text("grounds.measured.unlike", why=inquiry.others.unlike("retrained", inquiry.decision.threshold))
            return Text("grounds.measured.unlike-note", why=why)
        case _:
            assert_never(void)


def ruled_out() -> str:
    return Text("grounds.evidence-ruled")


def in_words(schema: Schema, measured: Measured) -> str:
    crossed = measured.crossed
    record = "corrected" if measured.corrected else "recorded"
    values = phrases.values(schema, measured.values)
    return Text(
        f"grounds.crossed.{record}.{measured.decision.group}", values=values, hits=crossed.hits, trials=crossed.trials
    )


def is_needless(inquiry: Inquiry) -> bool:
    """The corrections get the loan, and so leave the evidence no refusal to reverse."""
    return inquiry.if_true.corrected.flips and not inquiry.decision.approved


def why_no_ground(inquiry: Inquiry, measured: Measured) -> str:
    if is_needless(inquiry):
        return Text("grounds.measured.needless")
    return falls_short(inquiry.schema, measured)


def falls_short(schema: Schema, measured: Measured) -> str:
    short = Text("grounds.measured.short", measured=in_words(schema, measured), share=NEEDED_SHARE)
    if not measured.decision.approved and (anyway := measured.approve_anyway):
        return phrases.sentences(short, Text("grounds.measured.anyway", n=anyway))
    return short


def is_measured(finding: Finding) -> bool:
    return "crossed" in finding.numbers


def _measured(inquiry: Inquiry, measured: Measured) -> Finding:
    return Finding(
        ground="overruling",
        level=Rung.NORMATIVE,
        conditional=not inquiry.proven,
        summary=in_words(inquiry.schema, measured),
        assumption=Text("grounds.measured.verified" if inquiry.proven else "grounds.measured.unproven"),
        numbers={"crossed": measured.crossed.hits, "models": measured.crossed.trials, "values": dict(measured.values)},
    )


def judged_basis(inquiry: Inquiry) -> Decision:
    """The score that other evidence has to move."""
    return _basis(inquiry.if_true)


def _basis(supposed: Supposition) -> Decision:
    return supposed.corrected.before if supposed.corrected.flips else supposed.corrected.after


def strength_needed(inquiry: Inquiry) -> str:
    if inquiry.decision.rules and inquiry.if_true.corrected.flips:
        return Text("grounds.judged.corrections-suffice")
    return break_even_in_words(judged_basis(inquiry))


def break_even_in_words(decision: Decision) -> str:
    if (ratio := break_even_ratio(decision)) is None:
        if decision.rules:
            return ruled_out()
        return Text("grounds.judged.undefined")
    times = 1 / ratio if decision.approved else ratio
    shown = f"{times:.2f}" if times < 2 else f"{times:,.1f}"
    return Text(f"grounds.break-even.{decision.side}", times=number(shown))


def _judged(decision: Decision, ratio: float) -> Finding | None:
    needed = break_even_ratio(decision)
    if needed is None or (ratio > needed) == decision.approved:
        return None
    return Finding(
        ground="overruling",
        level=Rung.NORMATIVE,
        summary=Text("grounds.judged.found", ratio=ratio, needed=needed),
        assumption=Text("grounds.judged.if"),
        numbers={"judged_ratio": ratio, "break_even_ratio": needed},
    )


GROUND = Ground("overruling", test, (Evidence, OtherEvidence))
