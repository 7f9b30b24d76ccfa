"""A points table, as optbinning, scorecardpy and toad write it, or as an analyst types it."""

import re
from functools import partial
from itertools import zip_longest

from contest_core.datasets.files import read_lines
from contest_core.errors import InputError
from contest_core.models.scorecards import notation
from contest_core.models.scorecards.card import MAX_BINS, MAX_POINTS, Bin, Card, Characteristic, tidy
from contest_core.schema.fields import name_key
from contest_core.wording import Text

#: What each column may be called, the likeliest name first.
_HEADINGS = {
    "name": "variable characteristic name field feature predictor column factor",
    "bin": "bin value attribute range band interval category level group class values",
    "points": "points score partialscore point scorepoints pts",
    "low": "from low lower min minimum lowest lowerbound",
    "high": "to high upper max maximum highest upperbound",
    "count": "count",
}
_BASE = {"basepoints", "basepoint", "base", "basescore", "intercept", "constant", "initialscore", "offset", "const"}


def _columns(cells: list[str]) -> dict[str, int]:
    keys = [name_key(re.sub(r"\(.*?\)", "", cell)) for cell in cells]
    found = {part: [keys.index(name) for name in names.split() if name in keys] for part, names in _HEADINGS.items()}
    return {part: places[0] for part, places in found.items() if places}


def read_table(content: bytes, name: str) -> Card:
    lines = [
        (line.number, ["" if c is None else str(c).strip() for c in line.cells]) for line in read_lines(content, name)
    ]
    if len(lines) > MAX_BINS:
        raise InputError(Text("scorecards.too-many", most=MAX_BINS))
    for at, (_, header) in enumerate(lines[:20]):
        columns = _columns(header)
        if {"name", "points"} <= columns.keys() and ("bin" in columns or {"low", "high"} <= columns.keys()):
            rows = {n: dict(zip_longest(range(len(header)), cells, fillvalue="")) for n, cells in lines[at + 1 :]}
            if long := [n for n, cells in lines[at + 1 :] if any(cells[len(header) :])]:
                raise InputError(Text("scorecards.too-wide", line=long[0]))
            if any(name_key(cell) in _BASE for _, cells in lines[:at] for cell in cells):
                raise InputError(Text("scorecards.base-above"))
            if sum(_columns([cell]).keys() == {"points"} for cell in header) > 1:
                raise InputError(Text("scorecards.two-columns"))
            titles = {part: header[place] for part, place in columns.items()}
            return _card({n: {part: row[place] for part, place in columns.items()} for n, row in rows.items()}, titles)
    raise InputError(Text("scorecards.no-header", name=name))


def _has_decimal_comma(rows: dict[int, dict[str, str]]) -> bool:
    figures = [row.get(part, "") for row in rows.values() for part in ("points", "low", "high")]
    if any(re.fullmatch(r"[-+−]?\d+,(\d{1,2}|\d{4,})", figure) for figure in figures):
        return True
    if unclear := [line for line, row in rows.items() if re.fullmatch(r"[-+−]?\d+,\d{3}", row["points"])]:
        raise InputError(Text("scorecards.unclear-points", line=unclear[0], points=rows[unclear[0]]["points"]))
    return any(re.search(r"[<>≤≥=;] ?-?\d+,\d{1,2}\b", row.get("bin", "")) for row in rows.values())


def _card(rows: dict[int, dict[str, str]], titles: dict[str, str]) -> Card:
    comma = _has_decimal_comma(rows)
    bases = list[float]()
    bins = dict[str, list[Bin]]()
    name = ""
    special = False
    for line, row in rows.items():
        name = row["name"] or name  # merged cells name a field once
        text = _between(row, titles) or row.get("bin", "")
        if not (text or row["points"]):
            continue
        points = notation.number(row["points"], comma)
        if points is None or abs(points) > MAX_POINTS or not (name if text else row["name"]):
            raise InputError(Text("scorecards.no-points", line=line))
        is_base = name_key(name) in _BASE and name_key(text) in ("", "na", "nan", "all")
        if is_base or name_key(text) in ("basepoints", "basescore"):
            bases.append(points)
        elif tidy(text) != "special":  # toad's blank is "nan", which a spreadsheet can leave empty
            bins.setdefault(name, []).append(Bin(text, points, partial(notation.test_of, text or "nan", comma)))
        elif notation.number(row.get("count", ""), comma):
            raise InputError(Text("scorecards.special-in-use", line=line, name=name))
        else:
            special = special or "count" not in row
    if bases[1:]:
        raise InputError(Text("scorecards.two-bases"))
    notes = [Text("scorecards.special-unknown")] if special else []
    return Card(sum(bases), [Characteristic(*entry) for entry in bins.items()], notes=tuple(notes))


def _between(row: dict[str, str], titles: dict[str, str]) -> str:
    """Both ends belong to the bin, unless a column's title says otherwise."""
    if not (row.get("low") or row.get("high")):
        return ""
    opening, closing = (not re.search(r"[<>](?!=)|excl", titles.get(end, "").lower()) for end in ("low", "high"))
    return f"{'(['[opening]}{row.get('low') or '-inf'}; {row.get('high') or 'inf'}{')]'[closing]}"
