"""Sentences about a case that pages, letters and exports share."""

from collections.abc import Sequence
from typing import assert_never

from contest_core.cases.case import Case, Message
from contest_core.cases.snapshot import Snapshot
from contest_core.judging.grounds import Claim
from contest_core.judging.verdict import guidance, phrases
from contest_core.wording import Text


def claim_in_words(claim: Claim) -> Text:
    if claim.recorded in ("", claim.claimed):
        return Text("cases.claim", title=claim.title, claimed=claim.claimed)
    return Text("cases.claim-against", title=claim.title, claimed=claim.claimed, recorded=claim.recorded)


def replacing(case: Case, old: Sequence[Claim]) -> list[Text]:
    """With any answer to them, which leaves the case's list of claims as they do."""
    lines = []
    for claim in old:
        lines.append(Text("cases.notice.replaces", claim=claim_in_words(claim)))
        ruling = case.round.rulings.get(claim.key)
        if ruling and ruling.answer != "proof_requested":
            lines.append(Text(f"cases.notice.had-been.{ruling.answer}", reason=ruling.reason))
    return lines


def since_filing(case: Case) -> list[tuple[str, str]]:
    """The messages and the appeal in their order, each with a heading."""
    told = [(_heading(message), message.text) for message in case.messages]
    if case.is_appeal:
        told.insert(case.round_start, (Text("cases.appeal-on", day=case.round.received), case.round.statement))
    return told


def _heading(message: Message) -> str:
    parts = [Text(f"cases.message.{message.kind}"), message.on]
    if message.by:
        parts.append(message.by.name)
    return Text("cases.heading", parts=parts)


def how_it_came(case: Case) -> str:
    if not (entered := case.entered):
        return ""
    came = Text(f"cases.entered.{entered.channel}", name=entered.by.name)
    acts = Text("cases.representative", name=entered.representative) if entered.representative else ""
    return phrases.sentences(came, acts)


def first_decision(frozen: Snapshot) -> Text:
    """The lender's decision, and then the model's."""
    verdict = frozen.verdict
    if verdict.mismatch:
        outcome = phrases.mismatch(verdict.refused)
    elif not verdict.refused:
        outcome = Text("cases.was-approved")
    elif verdict.referred:
        outcome = phrases.by_a_person()
    else:
        outcome = Text("cases.was-refused")
    return phrases.sentences(outcome, phrases.by_model(frozen.decision))


def where_to_go(case: Case, authority: str, may_appeal: bool) -> list[str]:
    ways: list[str] = []
    if may_appeal:
        ways.append(
            Text("cases.may-appeal-by-letter" if case.entered else "cases.may-appeal", reference=case.reference)
        )
    return [*ways, *_complaints(case.deadlines.country, ", ".join(authority.splitlines()))]


def _complaints(country: str, authority: str) -> list[str]:
    supervisor = Text("cases.complain-elsewhere-to" if authority else "cases.complain-elsewhere", authority=authority)
    law = guidance.law_of(country)
    match law:
        case "eu":
            complain = Text("cases.complain-to" if authority else "cases.complain", authority=authority)
            return [complain, Text("cases.data-rights")]
        case "uk":
            ways = [Text("notice.right.uk-complain"), Text("notice.right.uk-commissioner")]
            return [*ways, Text("notice.right.uk-ombudsman"), supervisor, Text("notice.uk-data-rights")]
        case "us" | "unknown":
            return [supervisor]
        case _:
            assert_never(law)
