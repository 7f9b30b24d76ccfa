"""Findings that can overturn a decision, and notes on evidence that falls short."""

from collections.abc import Sequence

import pydantic

from contest_core.evidence.blanks import Lack
from contest_core.evidence.corrections import Corrected
from contest_core.evidence.multiplicity import Vote
from contest_core.evidence.overruling import NEEDED_SHARE, Measured, break_even_ratio
from contest_core.models import Decision
from contest_core.rules import ReasonRule
from contest_core.schema import Frozen, Schema
from contest_core.verdict import phrases
from contest_core.verdict.ladder import Finding, Rung


class DissentLevels(Frozen):
    """What the lower end of the 95% interval of dissent must reach. These are the lender's choice."""

    overturn: float = pydantic.Field(default=0.5, ge=0, le=1)
    close_call: float = pydantic.Field(default=0.2, ge=0, le=1)


def vote_in_words(vote: Vote) -> str:
    return f"{vote.approval.hits} of {vote.approval.trials} {phrases.rivals(vote)} would approve you."


def corrected_vote(vote: Vote) -> str:
    return f"On your corrected record, {vote_in_words(vote)}"


def multiplicity_finding(vote: Vote, levels: DissentLevels, *, corrected: bool = False) -> Finding | None:
    """`corrected` is for a vote on corrections that are not proven yet."""
    if vote.dissent.low <= levels.overturn:
        return None
    source = (
        "If these stand-ins are what the lender's own process could have produced"
        if vote.stand_ins
        else "If the lender has no reason to trust its model over the others"
    )
    return Finding(
        ground="multiplicity",
        level=Rung.EPISTEMIC,
        conditional=corrected,
        summary=f"{corrected_vote(vote) if corrected else vote_in_words(vote)} So there is a good chance, though no "
        "proof, that the decision came from the luck of which model was picked.",
        assumption=f"{source}, and {'you can prove your corrections' if corrected else 'your record is right'}.",
        numbers={"dissent": vote.dissent.value, "dissent_low": vote.dissent.low, "theta": vote.theta},
    )


def close_call(vote: Vote, levels: DissentLevels) -> str:
    if not levels.close_call <= vote.dissent.low <= levels.overturn:
        return ""
    return (
        f"{vote_in_words(vote)} A model like the lender's has at least about a {vote.theta:.0%} chance of "
        "deciding your case wrongly. By itself that is too little to overturn the decision, but a person "
        "should review it."
    )


def correction_finding(schema: Schema, corrected: Corrected, proven: bool) -> Finding | None:
    if not corrected.flips:
        return None
    used = [correction for correction in corrected.corrections if correction.used]
    difference = phrases.changes(schema, {c.field: c.recorded for c in used}, {c.field: c.claimed for c in used})
    condition = "The corrected values were verified." if proven else f"If you can prove it. {proof(schema, corrected)}"
    return Finding(
        ground="correction",
        level=Rung.EPISTEMIC,
        conditional=not proven,
        summary=f"With {difference}, the same model scores {phrases.score_of(corrected.after)} instead of "
        f"{phrases.score_of(corrected.before)}, and would {phrases.verb(corrected.after.approved)} the loan.",
        assumption=f"{condition} {unseen(schema, corrected)}".strip(),
        numbers={"probability_good": corrected.after.probability_good, "smallest_sets": corrected.smallest_sets},
    )


def unseen(schema: Schema, corrected: Corrected) -> str:
    values = {correction.field: correction.claimed for correction in corrected.corrections if correction.unseen}
    return f"The model never saw {phrases.values(schema, values)} in training, so it is guessing." if values else ""


def proof(schema: Schema, corrected: Corrected) -> str:
    """Which corrections have to be proven."""
    sets = [phrases.listed(schema[name].label.lower() for name in names) for names in corrected.smallest_sets]
    if not sets:
        return "It takes many of these corrections together."
    more = "; or other sets" if len(sets) > 5 else "" if corrected.all_sets_tried else "; or perhaps larger sets"
    return f"The proof that matters: {'; or '.join(sets[:5])}{more}."


def correction_note(corrected: Corrected, mismatch: bool = False) -> str:
    before, after = phrases.score_of(corrected.before), phrases.score_of(corrected.after)
    change = corrected.after.probability_good - corrected.before.probability_good
    moved = (
        f"{'raise' if change > 0 else 'lower'} the score from {before} to {after}"
        if change
        else "leave the score as it is"
    )
    if mismatch:
        return f"Your corrections {moved}. {phrases.NOT_THE_MODELS}"
    partial = " Only some of them would change it, but a review must use all that are true."
    return f"Your corrections {moved}, and the decision stays the same.{partial if corrected.smallest_sets else ''}"


def lacking(schema: Schema, lacks: Sequence[Lack]) -> tuple[str, str] | None:
    """A headline, and the values that would get the loan."""

    def values(lack: Lack) -> str:
        spans = [
            " to ".join(dict.fromkeys(phrases.value(schema, lack.field, end) for end in span))
            for span in lack.approving[:3]
        ]
        listed = phrases.listed([*spans, *(["some other values"] if lack.approving[3:] else [])], "or")
        return f"With {schema[lack.field].label.lower()} at {listed}, the same model would approve you."

    if not lacks:
        return None
    entries = phrases.listed(schema[lack.field].label.lower() for lack in lacks)
    enough = " ".join(values(lack) for lack in lacks if lack.approving)
    helps = enough or "No value alone would get you the loan."
    headline = f"The lender had no value for {entries}, and that counted against you."
    return headline, f"{helps} If you have a value, give it as a correction."


def measured_in_words(schema: Schema, measured: Measured) -> str:
    crossed, approved = measured.crossed, measured.decision.approved
    return (
        f"Told about {phrases.values(schema, measured.values)}{' on your corrected record' * measured.corrected}, "
        f"{crossed.hits} of {crossed.trials} retrained models change from {phrases.outcome(approved)} to "
        f"{phrases.outcome(not approved)}."
    )


def measured_finding(schema: Schema, measured: Measured, proven: bool) -> Finding | None:
    if not measured.overrules:
        return None
    return Finding(
        ground="overruling",
        level=Rung.NORMATIVE,
        conditional=not proven,
        summary=measured_in_words(schema, measured),
        assumption=f"{'It was verified. If' if proven else 'If you can prove it, and if'} it means for you what it "
        "meant for past borrowers.",
        numbers={"crossed": measured.crossed.hits, "models": measured.crossed.trials, "values": dict(measured.values)},
    )


def measured_note(schema: Schema, measured: Measured) -> str:
    return f"{measured_in_words(schema, measured)} It takes {NEEDED_SHARE:.0%} of them to overrule the decision."


def break_even_in_words(decision: Decision) -> str:
    ratio = break_even_ratio(decision)
    if ratio is None:
        return "At a score or threshold of exactly 0 or 1, no weight of evidence can be worked out."
    times, group = (1 / ratio, "do not repay") if decision.approved else (ratio, "repay")
    shown = f"{times:.2f}" if times < 2 else f"{times:,.1f}"
    return f"Among people with a record like yours, it must be more than {shown} times as common in those who {group}."


def judged_finding(decision: Decision, ratio: float) -> Finding | None:
    """`ratio` is an officer's judgement of how much more common the evidence is among those who repay."""
    needed = break_even_ratio(decision)
    if needed is None or (ratio > needed) == decision.approved:
        return None
    return Finding(
        ground="overruling",
        level=Rung.NORMATIVE,
        summary=f"An officer judged your other evidence {ratio:g} times as common in those who repay, "
        f"where {needed:.2f} changes the decision.",
        assumption="If that judgement is right, and the score is a true chance of repayment.",
        numbers={"judged_ratio": ratio, "break_even_ratio": needed},
    )


def policy_finding(schema: Schema, rule: ReasonRule, proven: bool) -> Finding:
    """For a record that meets a rule which the lender has adopted, and got the opposite decision."""
    return Finding(
        ground="reason",
        level=Rung.EPISTEMIC,
        conditional=not proven,
        summary=f"Your record meets a rule that the lender has adopted as its own. {rule.words(schema)}",
        assumption="On the record, with the claims that were accepted."
        if proven
        else "If the values in the rule can be verified.",
        numbers={"adopted": True, "conditions": [condition.to_dict() for condition in rule.conditions]},
    )
