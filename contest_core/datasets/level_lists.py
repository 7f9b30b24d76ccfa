"""Level labels as people list them in one cell: `1 = rented; 2 = owned`."""

import re

from contest_core.schema import Field
from contest_core.schema.cells import as_text

_SIGN = r"(?:\s*(?:=>|->|(?<![<>])=|:)|\s+[-\u2013\u2014]\s)\s*"


def code_of(field: Field, text: str) -> str | None:
    """In any letter case, and without the leading zeros that a spreadsheet drops."""
    for spell in (str, as_text, lambda code: as_text(code).lstrip("0")):
        if len(found := [code for code in _codes(field) if spell(code) == spell(text)]) == 1 and text:
            return found[0]
    return None


def pairs(field: Field, text: str) -> list[tuple[str, str]] | None:
    """Each code with its label. Empty if the text is no such list, and None if only a part of it is."""
    known = _known(field)
    gaps = rf"[\n;|]|,(?=\s*[\"']?(?:{known})[\"']?{_SIGN}|\s*\w+\s*=)|(?<=[^\s=])\s(?=(?:{known})\s*=)"
    pieces = [
        piece for piece in (piece.strip(" \r\t,/") for piece in re.split(gaps, text.strip("{}"), flags=re.I)) if piece
    ]
    found = [re.fullmatch(rf"""["']?({known}|.+?)["']?{_SIGN}(.*)""", piece, re.I) for piece in pieces]
    if any(found) and not all(found):
        return None
    return [(pair[1], re.sub(r"""^(["'])(.*)\1$""", r"\2", pair[2])) for pair in found if pair]


def in_description(field: Field, text: str) -> tuple[str, list[tuple[str, str]]]:
    """What a description such as `Home (1 = rented; 2 = owned)` says before its list, and the list."""
    start = re.search(rf"(?<![^\s(])(?:{_known(field)})\s*=", text, re.I)
    if not start:
        return text, []
    head = text[: start.start()].strip()
    tail = text[start.start() :].rstrip(".")
    if head.endswith("("):
        tail = tail.removesuffix(")")
    listed = pairs(field, tail)
    if listed and "=" not in head:
        return (head.rstrip(" (:;,"), listed)
    return (text, [])


def _known(field: Field) -> str:
    return "|".join(map(re.escape, sorted(_codes(field), key=len, reverse=True))) or "(?!)"


def _codes(field: Field) -> list[str]:
    return [level.code for level in field.named]
