"""Wrong data (Theorem 5): the same model decides otherwise on the true record."""

from collections.abc import Collection, Mapping
from functools import reduce
from typing import Literal, Self

from contest_core.failures import try_or_none
from contest_core.intervals import Share
from contest_core.judging.evidence.blanks import Lack, lacks
from contest_core.judging.evidence.corrections import Corrected, with_values
from contest_core.judging.evidence.peers import Peers
from contest_core.judging.evidence.supposition import Supposition
from contest_core.judging.grounds.claim import Claim
from contest_core.judging.grounds.ground import Found, Ground, Results, together_or_alone
from contest_core.judging.grounds.inquiry import Inquiry
from contest_core.judging.verdict import Finding, Rung, phrases
from contest_core.models import Outcome
from contest_core.schema import Schema, Value
from contest_core.wording import Text

_SHOWN_SETS = 5
_SHOWN_SPANS = 3
Flip = Outcome | Literal["ruled", "cleared", "cleared-to-band"]


class Correction(Claim):
    kind: Literal["correction"] = "correction"

    def filed(self, schema: Schema, record: Mapping[str, Value], number: int) -> Self | None:
        if self.value == record.get(self.field):
            return None
        return super().filed(schema, record, number)

    def in_letter(self) -> str:
        return Text("letter.correction", title=self.title, said=self.claimed, recorded=self.recorded)


def test(inquiry: Inquiry) -> Results:
    def flips(supposed: Supposition) -> Found | None:
        def count(peers: Peers) -> Share:
            rows = with_values(inquiry.schema, peers.rows, supposed.corrections)
            return peers.among(peers.model.approves(rows) != inquiry.decision.approved)

        corrected = supposed.corrected
        if not corrected.is_ground:
            return None
        return Found(finding(inquiry, corrected), count if corrected.flips else None)

    if not inquiry.if_true.corrected.corrections:
        return
    found = None if inquiry.mismatch else together_or_alone(inquiry, flips)
    if found:
        yield found
    if not found or found.finding.falls:
        yield note(inquiry.if_true.corrected, inquiry.mismatch)


def finding(inquiry: Inquiry, corrected: Corrected) -> Finding:
    schema = inquiry.schema
    used = [change for change in corrected.corrections if change.used]
    changes = phrases.changes(schema, {c.field: c.recorded for c in used}, {c.field: c.claimed for c in used})
    before = phrases.score_of(corrected.before)
    after = phrases.score_of(corrected.after)
    flip = _flip(corrected)
    accepted = {claim.field for claim in inquiry.claims.of("correction") if claim.standing == "accepted"}
    unproven = Text("grounds.correction.unproven", proof=proof(schema, corrected, accepted))
    verified = Text("grounds.correction.verified")
    return Finding(
        ground="correction",
        level=Rung.EPISTEMIC,
        conditional=not inquiry.proven,
        summary=Text(f"grounds.flip.{flip}", changes=changes, before=before, after=after),
        assumption=phrases.sentences(verified if inquiry.proven else unproven, unseen(schema, corrected)),
        numbers={"probability_good": corrected.after.probability_good, "smallest_sets": corrected.smallest_sets},
    )


def _flip(corrected: Corrected) -> Flip:
    if corrected.before.rules:
        return "cleared" if corrected.flips else "cleared-to-band"
    if corrected.after.rules:
        return "ruled"
    return corrected.after.outcome


def _way(change: float) -> Literal["up", "down", "same"]:
    if change > 0:
        return "up"
    if change < 0:
        return "down"
    return "same"


def unseen(schema: Schema, corrected: Corrected) -> str:
    values = {change.field: change.claimed for change in corrected.corrections if change.unseen}
    if not values:
        return ""
    return Text("grounds.correction.unseen", values=phrases.values(schema, values))


def proof(schema: Schema, corrected: Corrected, accepted: Collection[str]) -> str:
    """Which corrections have yet to be proven."""
    unproven = (tuple(name for name in names if name not in accepted) or names for names in corrected.smallest_sets)
    sets = [
        Text("grounds.proof.set", labels=[schema[name].label for name in names])
        for names in dict.fromkeys(map(tuple, unproven))
    ]
    if not sets:
        return Text("grounds.proof.many")
    shown = reduce(lambda first, second: Text("grounds.proof.either", first=first, second=second), sets[:_SHOWN_SETS])
    if sets[_SHOWN_SETS:]:
        return Text("grounds.proof.some", sets=shown)
    if not corrected.all_sets_tried:
        return Text("grounds.proof.small", sets=shown)
    return Text("grounds.proof.all", sets=shown)


def note(corrected: Corrected, mismatch: bool = False) -> str:
    scores = corrected.before.probability_good, corrected.after.probability_good
    before, after = phrases.two_scores(corrected.before, *scores)
    way = _way(scores[1] - scores[0])
    if mismatch:
        return phrases.sentences(Text(f"grounds.moved.{way}", before=before, after=after), phrases.not_the_models())
    partial = Text("grounds.correction.partial") if corrected.smallest_sets else ""
    changes = corrected.after.outcome != corrected.before.outcome or corrected.after.rules != corrected.before.rules
    if changes or corrected.after.referred:  # a person would decide anew
        lifted = [rule.reason for rule in corrected.before.rules if rule not in corrected.after.rules]
        gone = Text("grounds.lifted", reasons=lifted) if lifted else ""
        moved = Text(f"grounds.moved.{way}", before=before, after=after)
        return phrases.sentences(gone, moved, phrases.by_model(corrected.after), partial)
    return phrases.sentences(Text(f"grounds.stays.{way}", before=before, after=after), partial)


def lacking(inquiry: Inquiry) -> tuple[str, str] | None:
    """That a blank is a main reason for the refusal, and what would get the loan; until the person fills it in."""
    schema = inquiry.schema
    filled = inquiry.claims.corrections
    shown = (schema.names[column] for column in inquiry.subject.columns)
    has_blank = any(inquiry.applicant.values[name] is None and name not in filled for name in shown)
    if inquiry.approved or inquiry.mismatch or inquiry.decision.rules or not has_blank:
        return None
    found = try_or_none("blanks", lambda: list(lacks(inquiry.if_true.subject, inquiry.main_reasons))) or []
    found = [lack for lack in found if lack.field not in filled]
    if not found:
        return None
    helps = [_approving(schema, lack) for lack in found if lack.approving] or [Text("grounds.blank.no-value")]
    if inquiry.if_true.moves:
        helps.insert(0, Text("grounds.blank.with-corrections"))
    headline = Text("grounds.blank.headline", labels=[schema[lack.field].label for lack in found])
    return headline, phrases.sentences(*helps, Text("grounds.blank.correct"))


def _approving(schema: Schema, lack: Lack) -> str:
    def span(*ends: Value) -> str:
        low, high = (phrases.value(schema, lack.field, end) for end in ends)
        if low == high:
            return low
        return Text("grounds.blank.span", low=low, high=high)

    spans = [span(*ends) for ends in lack.approving[:_SHOWN_SPANS]]
    if len(lack.approving) > _SHOWN_SPANS:
        spans.append(Text("grounds.blank.others"))
    return Text("grounds.blank.values", label=schema[lack.field].label, spans=spans)


GROUND = Ground("correction", test, (Correction,))
