"""The lender's own words for its decisions. Not being the word for an approval does not make one a refusal."""

import re
from collections import Counter

from contest_core.datasets.applicants import People
from contest_core.errors import InputError
from contest_core.schema.cells import as_text
from contest_core.schema.fields import name_key
from contest_core.wording import Text

_YES = {"approved", "approve", "accepted", "accept", "granted"}
_NO = {"refused", "refuse", "rejected", "reject", "declined", "decline", "denied", "deny"}
_MAY_DECIDE = "(?!.*bureau).*(decision|status|outcome|result).*"
_UNDECIDED = r"refer.*|manual.*|pending.*|(in |under )?review"
#: Beside a stated word for an approval, one of these is a refusal if the column holds no third.
_OPPOSITE = r"[012dn]|no|false|bad|nein|non|abgelehnt|ablehnung|refus\w*|rechazad[oa]|denegad[oa]|not approved"


def is_undecided(text: str) -> bool:
    return bool(re.fullmatch(_UNDECIDED, text))


def require_none_overlooked(people: People) -> None:
    """For a table with no column named for the decision. To ignore one could refuse whom the lender approved."""
    for name, cells in people.others.items():
        if re.fullmatch(_MAY_DECIDE, name_key(name)) and not (_YES | _NO).isdisjoint(map(as_text, cells)):
            raise InputError(Text("imports.decisions-overlooked", column=name))


def read(name: str, people: People, approved: str | None = None, refused: str | None = None) -> list[bool | None]:
    """Whether each was approved. A 1 or a yes means approval only under a heading that says so."""
    cells = ["" if is_undecided(text) else text for text in map(as_text, people.others[name])]
    counts = Counter(filter(None, cells))
    yes, no = _meanings(name, set(counts), approved, refused)
    if approved is not None and yes.isdisjoint(counts) and (counts.keys() & _YES or len(counts.keys() - no) > 1):
        held = [cell for cell, _ in counts.most_common(5)]
        raise InputError(Text("imports.never-approved", column=name, stated=approved, held=held))
    if unclear := sorted(counts.keys() - yes - no, key=lambda cell: (counts[cell], cell))[:5]:
        places = (
            Text("imports.value-at", cell=cell, n=counts[cell], line=people.lines[cells.index(cell)])
            for cell in unclear
        )
        raise InputError(Text("imports.unclear-decision", column=name, cells=sorted(unclear)), *places)
    return [cell in yes if cell else None for cell in cells]


def _meanings(name: str, seen: set[str], approved: str | None, refused: str | None) -> tuple[set[str], set[str]]:
    yes = _YES
    no = _NO
    if approved is not None:
        yes = {_as_cell(approved)}
        others = seen - yes
        if len(others) == 1 and refused is None:
            no = no | {word for word in others if re.fullmatch(_OPPOSITE, word)}
    elif name_key(name) in ("approved", "accepted"):
        yes = yes | {"1", "yes", "y", "true"}
        no = no | {"0", "no", "n", "false"}
    if refused is None:
        return yes, no - yes
    word = _as_cell(refused)
    if yes == {word}:
        raise InputError(Text("imports.same-word", word=refused))
    return yes - {word}, (no - yes) | {word}


def _as_cell(stated: str) -> str:
    return as_text(stated).removesuffix(".0")
