"""An applicant's letter to a lender that does not run Contest, from the text that they have edited."""

import re
from datetime import date

from contest_core.reports import letters
from contest_core.reports.pdf import Block, render
from contest_core.wording import Text

#: The sender, the addressee, the date and the subject.
_HEAD = 4
_LONGEST_ADDRESS = 12


def pdf(text: str, title: str, country: str, on: date) -> bytes:
    paragraphs = [part.strip() for part in re.split(r"\n\s*\n", text) if part.strip()]
    return render(_blocks(paragraphs, country), title=title, author="", footer="", on=on, country=country)


def _blocks(paragraphs: list[str], country: str) -> list[Block]:
    """Where edits have moved the greeting, the parts of the head cannot be told apart, and stay as they were typed."""
    is_whole = len(paragraphs) >= _HEAD + 3 and paragraphs[_HEAD] == Text("elsewhere.greeting")
    if not is_whole or any(paragraphs[at].count("\n") > _LONGEST_ADDRESS for at in (0, 1)):
        return list(map(_paragraph, paragraphs))
    sender, to, day, subject, *body, last, farewell = paragraphs
    closing, _, name = farewell.partition("\n")
    title, *references = subject.splitlines()
    return [
        letters.head(sender=[sender], to=[to], about=[day, *references], country=country),
        letters.subject(title),
        *map(_paragraph, body),
        letters.together(_paragraph(last), {"kind": "signature", "closing": closing, "text": name}),
    ]


def _paragraph(text: str) -> Block:
    return {"kind": "text", "text": text}
