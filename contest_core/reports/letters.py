"""What makes a paper a letter: an address in the envelope's window, a subject, and room to sign."""

from collections.abc import Iterable

from contest_core.judging.verdict.guidance import country_code, law_of
from contest_core.reports.pdf import Block
from contest_core.wording import Text

#: Where the address starts, in millimetres from the sheet's left and top edge. The usual one is that of DIN 5008.
_USUAL_WINDOW = (25, 63)
_WINDOWS = {"US": (25, 55), "GB": (25, 52), "FR": (115, 52), "ES": (115, 52)}
#: A cautious count of the characters in a line, and of the lines on a page.
_LINE = 80
_MOST_LINES = 36


def head(*, sender: Iterable[str], to: Iterable[str], about: Iterable[str], country: str) -> Block:
    """`about` are the date and references. They and the sender stand beside the window, and so cannot move it."""
    left, top = _WINDOWS.get(country_code(country), _USUAL_WINDOW)
    texts = {"sender": _lines(sender), "to": _lines(to), "about": _lines(about)}
    return {"kind": "head", "left": left, "top": top, **texts}


def subject(text: str) -> Block:
    return {"kind": "subject", "text": text}


def greeting(name: str) -> Block:
    return {"kind": "text", "text": Text("letter.dear", name=name) if name else Text("letter.dear-applicant")}


def signature(name: str, country: str) -> Block:
    closing = Text("papers.closing-us" if law_of(country) == "us" else "papers.closing")
    return {"kind": "signature", "closing": closing, "text": name}


def together(*blocks: Block) -> Block:
    """On one page if they surely fit, so that no page holds only a signature or the small print."""
    texts = [text for block in blocks for text in block.get("items", [block.get("text", "")])]
    lines = sum(1 + len(line) // _LINE for text in texts for line in text.splitlines())
    return {"kind": "together", "blocks": list(blocks), "breakable": lines > _MOST_LINES}


def _lines(parts: Iterable[str]) -> str:
    lines = (line.strip() for part in parts for line in part.splitlines())
    return "\n".join(filter(None, lines))
