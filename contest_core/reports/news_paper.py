"""The letter that tells an applicant of a step in their case, where no mail has."""

from collections.abc import Sequence
from datetime import date
from typing import Literal, NamedTuple, assert_never

from contest_core.cases import Case, Lender
from contest_core.cases.case import Message, Round
from contest_core.reports import letters
from contest_core.reports.case_papers import addressee
from contest_core.reports.pdf import render
from contest_core.wording import Text


class Step(NamedTuple):
    event: Literal["received", "proof", "message", "extended"]
    round: Round
    is_appeal: bool
    #: Those that the step added to the case.
    messages: Sequence[Message]


def letter(case: Case, step: Step, lender: Lender, public_url: str, today: date, address: str) -> bytes:
    """`address` is the one that came with the decision."""
    subject = Text(f"mail.subject.{step.event}", reference=case.reference)
    paragraphs = [_opening(case, step), *(message.text for message in step.messages)]
    paragraphs.append(Text("mail.paper.write", reference=case.reference))
    if public_url:
        paragraphs.append(Text("mail.paper.online", link=public_url))
    country = case.deadlines.country
    sender = [lender.name, lender.address]
    about = [Text("papers.day", day=today), Text("notice.application", id=case.snapshot.application)]
    *body, last = ({"kind": "text", "text": text} for text in paragraphs)
    blocks = [
        letters.head(sender=sender, to=addressee(case, address), about=about, country=country),
        letters.subject(subject),
        letters.greeting(case.known_name),
        *body,
        letters.together(last, letters.signature(lender.name, country)),
    ]
    return render(blocks, title=subject, author=lender.name or "Contest", footer=subject, on=today, country=country)


def _opening(case: Case, step: Step) -> str:
    match step.event:
        case "received":
            code = "mail.paper.appeal-received" if step.is_appeal else "mail.paper.received"
            return Text(code, day=step.round.received, due=case.deadlines.due(step.round.received))
        case "proof":
            return Text("mail.paper.proof", due=step.round.due)
        case "message":
            return Text("mail.paper.message")
        case "extended":
            return Text("mail.paper.extended")
        case _:
            assert_never(step.event)
