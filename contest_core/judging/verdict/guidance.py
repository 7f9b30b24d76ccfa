"""The answer in a sentence, what to do next, and the rights behind it."""

from datetime import date
from functools import lru_cache
from typing import Literal, NamedTuple

from contest_core.judging.verdict import phrases
from contest_core.judging.verdict.ladder import Rung, Verdict
from contest_core.wording import Text

Right = Literal[
    "assumed",
    "review",
    "see",
    "correct",
    "answer",
    "unsettled",
    "us-reasons",
    "us-report",
    "us-dispute",
    "us-review",
    "uk-review",
    "uk-data",
    "uk-agency",
    "uk-complain",
    "elsewhere",
]
_RIGHTS: dict[str, tuple[Right, ...]] = {
    "eu": ("review", "see", "correct", "answer", "unsettled"),
    "us": ("us-reasons", "us-report", "us-dispute", "us-review"),
    "uk": ("uk-review", "uk-data", "uk-agency", "uk-complain"),
    "unknown": ("elsewhere",),
}
#: The European Economic Area, where the GDPR applies.
_EEA = "AT BE BG CY CZ DE DK EE ES FI FR GR HR HU IE IS IT LI LT LU LV MT NL NO PL PT RO SE SI SK"
#: Those whose law Contest knows.
COUNTRIES = (*_EEA.split(), "GB", "US")
#: Directive 2023/2225.
CREDIT_DIRECTIVE_APPLIES = date(2026, 11, 20)


class Answer(NamedTuple):
    tone: Literal["yes", "maybe", "no", "approved"]
    headline: str
    detail: str


@lru_cache(maxsize=100)
def country_code(country: str) -> str:
    """Its two letters, without a region."""
    from holidays.registry import COUNTRIES

    given = country.strip().upper().partition("-")[0]
    if given == "UK":
        return "GB"
    return next((names[1] for names in COUNTRIES.values() if given in names[1:]), given)


def law_of(country: str) -> Literal["eu", "us", "uk", "unknown"]:
    """A lender that names no country gets the deadlines of the GDPR, and so its rights too."""
    code = country_code(country)
    if not code or code in _EEA.split():
        return "eu"
    if code == "US":
        return "us"
    if code == "GB":
        return "uk"
    return "unknown"


def rights(country: str) -> list[tuple[Text, Text]]:
    """Those of the lender's country, each with its legal basis."""
    named: list[Right] = list(_RIGHTS[law_of(country)])
    if not country.strip():
        named.insert(0, "assumed")
    return [(Text(f"verdict.right.{right}"), Text(f"verdict.basis.{right}")) for right in named]


def answer(verdict: Verdict) -> Answer:
    found = _on_the_grounds(verdict)
    if not verdict.lacking:
        return found
    headline, values = verdict.lacking
    if found.tone == "no":
        return Answer("maybe", headline, phrases.sentences(values, Text("verdict.besides")))
    return Answer("yes" if found.tone == "yes" else "maybe", headline, phrases.sentences(values, found.headline))


def _on_the_grounds(verdict: Verdict) -> Answer:
    if verdict.mismatch and verdict.refused:
        adopted = any(finding.numbers.get("adopted") for finding in verdict.findings)
        parts = [Text("verdict.something-else")]
        if adopted:
            parts.append(Text("verdict.against-own-rule"))
        detail = phrases.sentences(*parts)
        return Answer("maybe", Text("verdict.ask-review", mismatch=phrases.mismatch(refused=True)), detail)
    if verdict.mismatch:
        return Answer("approved", phrases.mismatch(refused=False), Text("verdict.approval-stands"))
    if verdict.pending:
        return Answer("maybe", Text("verdict.pending"), Text("verdict.pending-detail"))
    if verdict.referred and not verdict.refused:
        return Answer("approved", Text("verdict.approved-by-person"), Text("verdict.approval-stands"))
    if not verdict.refused:
        if verdict.if_proven.overturns:
            return Answer("approved", Text("verdict.approved"), Text("verdict.approved-shaky"))
        return Answer("approved", Text("verdict.approved"), Text("verdict.approved-firm"))
    if verdict.level.overturns and not verdict.if_proven.overturns:
        return Answer("maybe", Text("verdict.falls"), Text("verdict.falls-detail"))
    if verdict.level.overturns:
        return Answer("yes", Text("verdict.grounds"), Text("verdict.grounds-detail"))
    if verdict.if_proven.overturns:
        return Answer("maybe", Text("verdict.if-proven"), Text("verdict.if-proven-detail"))
    if any(finding.falls for finding in verdict.findings):
        return Answer("maybe", Text("verdict.not-together"), Text("verdict.not-together-detail"))
    if verdict.close_call:
        return Answer("maybe", Text("verdict.close-call"), Text("verdict.close-call-detail"))
    if verdict.missing:
        return Answer("maybe", Text("verdict.incomplete"), Text("verdict.incomplete-detail"))
    if verdict.ruled:
        return Answer("no", Text("verdict.none"), Text("verdict.ruled-detail"))
    if verdict.level == Rung.NONE:
        return Answer("no", Text("verdict.none"), Text("verdict.none-detail"))
    return Answer("no", Text("verdict.none"), Text("verdict.faults-detail"))


def next_steps(verdict: Verdict) -> list[Text]:
    if verdict.mismatch and verdict.refused:
        return [Text("verdict.next.real-reasons")]
    if not verdict.refused:
        return [Text("verdict.next.check-anyway")]
    if verdict.pending:
        return [Text("verdict.next.pending")]
    strong = {finding.ground for finding in verdict.findings if finding.level.overturns and not finding.falls}
    steps = []
    if verdict.lacking:
        steps.append(Text("verdict.next.fill-blank"))
    if "correction" in strong or any(f.ground == "multiplicity" and f.conditional for f in verdict.findings):
        steps.append(Text("verdict.next.prove-corrections"))
    if "overruling" in strong:
        steps.append(Text("verdict.next.prove-evidence"))
    if strong or verdict.close_call:
        steps.append(Text("verdict.next.ask-review"))
    if not strong:
        steps.append(Text("verdict.next.check-record"))
        if not verdict.ruled:
            steps.append(Text("verdict.next.unseen"))
        steps.append(Text("verdict.next.change"))
    if not strong and not verdict.close_call:
        steps.append(Text("verdict.next.review-anyway"))
    return steps
