"""The letter that tells an applicant of a step in their case, where no mail has."""

from collections.abc import Sequence
from datetime import date
from typing import Literal, NamedTuple, assert_never

from contest_core.cases import Case, Lender
from contest_core.cases.case import Message, Round
from contest_core.reports.pdf import Block, render
from contest_core.wording import Text


class Step(NamedTuple):
    event: Literal["received", "proof", "message", "extended"]
    round: Round
    is_appeal: bool
    #: Those that the step added to the case.
    messages: Sequence[Message]


def letter(case: Case, step: Step, lender: Lender, public_url: str, today: date) -> bytes:
    subject = Text(f"mail.subject.{step.event}", reference=case.reference)
    paragraphs = [_opening(case, step), *(message.text for message in step.messages)]
    paragraphs.append(Text("mail.paper.write", reference=case.reference))
    if public_url:
        paragraphs.append(Text("mail.paper.online", link=public_url))
    addressee: list[str] = [Text("papers.to", name=case.name)]
    if case.entered and case.entered.representative:
        addressee.append(Text("papers.through", name=case.entered.representative))
    addressee += [case.contact, Text("papers.day", day=today)]
    heads = ("\n".join(filter(None, lines)) for lines in ([lender.name, lender.address], addressee))
    blocks: list[Block] = [{"kind": "text", "text": head} for head in heads if head]
    blocks.append({"kind": "title", "text": subject})
    blocks += [{"kind": "text", "text": text} for text in paragraphs]
    return render(blocks, title=subject, author=lender.name or "Contest", footer=subject, on=today)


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
