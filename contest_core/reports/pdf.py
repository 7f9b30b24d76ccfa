"""Tagged PDF (PDF/UA-1) from lists of blocks."""

import json
import subprocess
import sys
from collections.abc import Sequence
from datetime import date
from typing import Any, Literal

from contest_core.errors import UnavailableError
from contest_core.judging.verdict.guidance import law_of
from contest_core.reports import typesetting
from contest_core.schema import Frozen
from contest_core.wording import Text, languages, worded

Block = dict[str, Any]
#: Typst keeps over a megabyte for each paper of its last ten files. So more than these are set in a process that ends.
_FEW = 10


class Sheets(Frozen):
    """One paper in its final words. Nothing that changes later in a catalogue or a setting changes it."""

    title: str
    language: str
    size: Literal["a4", "us-letter"]
    footer: str
    #: The template's own few words.
    words: dict[str, str]
    blocks: list[Block]


def sheets(blocks: Sequence[Block], *, title: str, footer: str, country: str = "") -> Sheets:
    """In the present language, on the size of paper that the country uses."""
    words = {
        "page": Text("papers.page"),
        "lowers": Text("papers.lowers"),
        "raises": Text("papers.raises"),
        "ballot": Text("papers.ballot"),
    }
    size = "us-letter" if law_of(country) == "us" else "a4"
    parts = worded({"title": title, "footer": footer, "words": words, "blocks": list(blocks)})
    return Sheets.model_validate_json(json.dumps(parts | {"language": languages.current(), "size": size}))


def render(blocks: Sequence[Block], *, title: str, author: str, footer: str, on: date, country: str = "") -> bytes:
    return draw([sheets(blocks, title=title, footer=footer, country=country)], author=author, on=on)


def draw(papers: Sequence[Sheets], *, author: str, on: date) -> bytes:
    """Each paper starts on a new sheet, even if both sides are printed."""
    document = {
        "title": papers[0].title,
        "author": author,
        "day": on.isoformat(),
        "papers": [paper.model_dump() for paper in papers],
    }
    if len(papers) <= _FEW:
        return typesetting.typeset(document)
    command = [sys.executable, "-P", typesetting.__file__]
    process = subprocess.run(command, input=json.dumps(document).encode(), stdout=subprocess.PIPE, check=False)
    if process.returncode:
        raise UnavailableError(Text("notice.staff.not-drawn"))
    return process.stdout
