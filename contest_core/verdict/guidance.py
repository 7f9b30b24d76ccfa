"""The answer in a sentence, what to do next, and the rights behind it."""

from typing import Literal, NamedTuple

from contest_core.verdict import phrases
from contest_core.verdict.ladder import Rung, Verdict

NO_LEGAL_ADVICE = "Contest advises; a person decides. It gives no legal advice."
RIGHTS = {
    "Have a person review it": "You may ask for human review of an automated decision, state your view and contest "
    "it (GDPR Art. 22(3); for consumer credit also Directive 2023/2225, Art. 18(8)). A score on which a lender "
    "draws strongly is itself such a decision (C-634/21 SCHUFA).",
    "See your data and the logic": "You may have a copy of the data used, and an explanation that you can follow "
    "(GDPR Art. 15(1)(h); C-203/22 Dun & Bradstreet; AI Act Art. 86). In the US, a lender must give specific "
    "principal reasons (Regulation B, 12 CFR 1002.9).",
    "Correct your data": "You may have wrong data corrected and incomplete data completed (GDPR Art. 16 and 19).",
    "Get an answer": "The lender must answer within one month, or tell you within it why it needs up to two more. "
    "You may complain to the supervisory authority or go to court (GDPR Art. 12(3)–(4) and 77).",
    "What is not settled": "That these rights extend to second opinions from other models, and to trying out "
    "other values, is an argument made by researchers. It is not settled law.",
}


class Answer(NamedTuple):
    tone: Literal["yes", "maybe", "no", "approved"]
    headline: str
    detail: str


def answer(verdict: Verdict) -> Answer:
    found = _on_the_grounds(verdict)
    if not verdict.lacking:
        return found
    headline, values = verdict.lacking
    besides = "As the record stands, no grounds to overturn were found." if found.tone == "no" else found.headline
    return Answer("yes" if found.tone == "yes" else "maybe", headline, f"{values} {besides}")


def _on_the_grounds(verdict: Verdict) -> Answer:
    if verdict.mismatch and verdict.refused:
        adopted = any(finding.numbers.get("adopted") for finding in verdict.findings)
        ground = " The refusal also goes against a rule of the lender's own." * adopted
        return Answer(
            "maybe",
            f"{phrases.mismatch(refused=True)} Ask for a review.",
            f"Something other than this model or this record decided. The lender has to say what.{ground}",
        )
    if verdict.mismatch:
        return Answer("approved", phrases.mismatch(refused=False), "The approval stands. You have nothing to contest.")
    if not verdict.refused:
        firm = "Some checks speak against the approval. That is for the lender to weigh."
        return Answer(
            "approved",
            "You were approved, so there is nothing to contest.",
            firm if verdict.if_proven.overturns else "The checks still ran, so you can see how firm the approval is.",
        )
    if verdict.level.overturns and not verdict.if_proven.overturns:
        return Answer(
            "maybe",
            "There are grounds on the lender's record, but not on the record that you say is true.",
            "A review uses every correction that is proven. If yours are, these grounds fall away.",
        )
    if verdict.level.overturns:
        return Answer(
            "yes",
            "There are grounds to overturn this decision.",
            "Ask the lender for a review. A person there decides.",
        )
    if verdict.if_proven.overturns:
        return Answer(
            "maybe",
            "There are grounds to overturn this decision, if you can prove them.",
            "What you told us has not been verified yet.",
        )
    if any(finding.falls for finding in verdict.findings):
        return Answer(
            "maybe",
            "Some of your claims would be a ground, but not all of them together.",
            "A review uses every claim that is proven, whether it helps you or not.",
        )
    if verdict.close_call:
        return Answer(
            "maybe",
            "This was a close call. Ask for a person to review it.",
            "No ground to overturn the decision was found, but other models disagree about you.",
        )
    if verdict.missing:
        return Answer(
            "maybe", "Not every check could be run.", "Those that ran found no ground to overturn this decision."
        )
    detail = (
        "That does not prove the decision right."
        if verdict.level == Rung.NONE
        else (
            "If the rules are right, the model makes mistakes for people like you. That does not show that it made "
            "one for you."
        )
    )
    return Answer("no", "No grounds to overturn this decision were found.", detail)


def next_steps(verdict: Verdict) -> list[str]:
    if verdict.mismatch and verdict.refused:
        return ["Ask the lender to have a person review the decision, and to name the real reasons."]
    if not verdict.refused:
        return ["Check your record all the same. You may have wrong data corrected whatever the decision."]
    strong = {finding.ground for finding in verdict.findings if finding.level.overturns and not finding.falls}
    steps = ["Give the missing value under Correct my data, if you have one."] if verdict.lacking else []
    if "correction" in strong or any(f.ground == "multiplicity" and f.conditional for f in verdict.findings):
        steps.append("Gather documents that prove your corrections, such as a bank statement or a contract.")
    if "overruling" in strong:
        steps.append("Gather documents that prove your new evidence.")
    if strong or verdict.close_call:
        steps.append("Ask the lender to have a person review the decision, and send these findings with your request.")
    if not strong:
        steps += [
            "Check your record line by line. One wrong entry can be enough.",
            "Think about what the model never saw, such as a new job contract.",
            "Look at what you could change before you apply again.",
        ]
    if not strong and not verdict.close_call:
        steps.append(
            "You may still ask for a person to review the decision. That right does not depend on this verdict."
        )
    return steps
