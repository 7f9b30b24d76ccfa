"""A points table, as optbinning, scorecardpy and toad write it, or as an analyst types it."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from contest_core.datasets.dictionary_layout import text_of
from contest_core.datasets.files import read_lines
from contest_core.errors import InputError
from contest_core.models.scorecards import notation
from contest_core.models.scorecards.card import MAX_BINS, MAX_NAME, MAX_POINTS, Bin, Card, Characteristic, tidy
from contest_core.models.scorecards.headings import Part, find_header, split_name
from contest_core.models.scorecards.ranges import number, read_range
from contest_core.schema.cells import excerpt
from contest_core.schema.fields import name_key
from contest_core.wording import Text

_BASE = {"basepoints", "basepoint", "base", "basescore", "intercept", "constant", "initialscore", "offset", "const"}
_BASE |= {"basispunkte", "konstante", "constante", "基础分", "基准分"}
#: In characters: of one bin, and of all together.
_LONGEST_BIN = 5000
_LONGEST_CARD = 100_000
Cells = dict[Part, str]


class _Entry(NamedTuple):
    line: int
    name: str
    bin: str
    points: str
    borrowers: str


def read_table(content: bytes, name: str) -> Card:
    found = read_lines(content, name)
    if len(found) > MAX_BINS:
        raise InputError(Text("scorecards.too-many", most=MAX_BINS))
    lines = [(line.number, list(map(text_of, line.cells))) for line in found]
    at, columns = find_header(lines, name)
    header = lines[at][1]
    if any(name_key(cell) in _BASE for _, cells in lines[:at] for cell in cells):
        raise InputError(Text("scorecards.base-above"))
    rows: dict[int, Cells] = {}
    for line, cells in lines[at + 1 :]:
        if any(cells[len(header) :]):
            raise InputError(Text("scorecards.too-wide", line=line))
        if cells != header:  # a table for each field repeats it
            rows[line] = {part: "".join(cells[place : place + 1]) for part, place in columns.items()}
    _check_lengths(rows)
    titles = {part: header[place] for part, place in columns.items()}
    decimal_comma = _has_decimal_comma(rows)
    return _card(list(_entries(rows, titles, decimal_comma)), decimal_comma)


def _check_lengths(rows: dict[int, Cells]) -> None:
    total = 0
    for line, row in rows.items():
        longest = max(row.values(), key=len)
        if len(longest) > _LONGEST_BIN:
            raise InputError(Text("scorecards.long-cell", line=line, text=excerpt(longest), most=_LONGEST_BIN))
        total += len(row.get("bin", row["name"]))
    if total > _LONGEST_CARD:
        raise InputError(Text("scorecards.long-card", most=_LONGEST_CARD))


def _has_decimal_comma(rows: dict[int, Cells]) -> bool:
    figures = [text for row in rows.values() for part, text in row.items() if part in ("points", "low", "high")]
    if any(re.fullmatch(r"[-+−(]?\d+,(\d{1,2}|\d{4,})[-)]?", figure) for figure in figures):
        return True
    for line, row in rows.items():
        if re.fullmatch(r"[-+−(]?\d+,\d{3}[-)]?", row["points"]):
            raise InputError(Text("scorecards.unclear-points", line=line, points=excerpt(row["points"])))
    return any(re.search(r"[<>≤≥=;] ?-?\d+,\d{1,2}\b", row.get("bin", row["name"])) for row in rows.values())


def _entries(rows: dict[int, Cells], titles: Cells, decimal_comma: bool) -> Iterator[_Entry]:
    """The rows that are no mere subheading, each with its field and its bin."""
    is_joined = "bin" not in titles and not ("low" in titles and "high" in titles)
    name = ""
    for line, row in rows.items():
        if is_joined:
            name, text = split_name(row["name"]) or (row["name"], "")
        else:
            name = row["name"] or name  # merged cells name a field once
            text = _between(row, titles, decimal_comma) or row.get("bin", "")
        if not (text or row["points"] or name_key(row["name"]) in _BASE):
            continue
        is_whole = bool(name and text) or bool(row["name"] and not is_joined) or _is_base(row["name"], text)
        is_total = name_key(name) in ("total", "totals", "sum") and not text
        if not is_whole or is_total or len(name) > MAX_NAME:
            raise InputError(Text("scorecards.no-points", line=line))
        yield _Entry(line, name, text, row["points"], row.get("count", ""))


def _between(row: Cells, titles: Cells, decimal_comma: bool) -> str:
    """The bin that the columns From and To give. A title can say that its end does not belong to it."""
    low = row.get("low", "")
    high = row.get("high", "")
    written = list(dict.fromkeys(filter(None, [low, high])))
    ends = [end for end in written if number(end, decimal_comma) is not None or tidy(end) in ("low", "high")]
    if not written or low == high or (len(written) == 1 and not ends):  # a level, a single number or a blank
        return "".join(written)
    low = low or "-inf"
    high = high or "inf"
    without_low, without_high = (_is_exclusive(titles.get(part, "")) for part in ("low", "high"))
    if not (without_low or without_high):
        return f"{low} to {high}"
    opening = "(" if without_low else "["
    closing = ")" if without_high else "]"
    return f"{opening}{low}; {high}{closing}"


def _is_exclusive(title: str) -> bool:
    return bool(re.search(r"[<>](?!=)|excl", title.lower()))


def _is_base(name: str, text: str) -> bool:
    if name_key(text) in ("basepoints", "basescore"):
        return True
    return name_key(name) in _BASE and name_key(text) in {"", "na", "nan", "all", *_BASE}


def _card(entries: list[_Entry], decimal_comma: bool) -> Card:
    bases = []
    by_field: dict[str, list[tuple[_Entry, float]]] = {}
    for entry in entries:
        as_accountants_write = r"\(([\d.,]+)\)|([\d.,]+)-"
        if negative := re.fullmatch(as_accountants_write, entry.points):
            points = number(f"-{negative[1] or negative[2]}", decimal_comma)
        else:
            points = number(entry.points, decimal_comma)
        is_base = _is_base(entry.name, entry.bin)
        if points is None and is_base:
            raise InputError(Text("scorecards.no-base", line=entry.line))
        if points is None or abs(points) > MAX_POINTS:
            raise InputError(Text("scorecards.no-points", line=entry.line))
        if is_base:
            bases.append(points)
        else:
            by_field.setdefault(name_key(entry.name), []).append((entry, points))
    if len(bases) > 1:
        raise InputError(Text("scorecards.two-bases"))
    characteristics = [_characteristic(own, decimal_comma) for own in by_field.values()]
    rounded = _is_rounded([entry.bin for entry in entries], decimal_comma)
    return Card(sum(bases), characteristics, rounded=rounded)


def _characteristic(entries: list[tuple[_Entry, float]], decimal_comma: bool) -> Characteristic:
    texts = _with_pairs_as_ranges([entry.bin for entry, _ in entries])
    bins = []
    for text, (entry, points) in zip(texts, entries, strict=True):
        test = partial(notation.test_of, text or "nan", decimal_comma)  # a spreadsheet can empty toad's "nan"
        bins.append(Bin(excerpt(entry.bin), points, test, number(entry.borrowers, decimal_comma)))
    first, _ = entries[0]
    return Characteristic(first.name, bins)


def _with_pairs_as_ranges(texts: list[str]) -> list[str]:
    """In "<1.0", "1.0,2.5", ">2.5", a pair is a range and no list, since each starts where the one before ends."""
    numbers = [re.findall(r"-?(?<!\d)\d++\.\d+", text) for text in texts]
    pairs = [bool(re.fullmatch(r"-?\d+\.\d+, ?-?\d+\.\d+", text)) for text in texts]
    chain = list(filter(None, numbers))
    if len(chain) < 2 or any(before[-1] != after[0] for before, after in pairwise(chain)):
        return texts
    return [text.replace(",", " to ") if is_pair else text for text, is_pair in zip(texts, pairs, strict=True)]


def _is_rounded(texts: list[str], decimal_comma: bool) -> bool:
    """optbinning starts at "(-inf, ", and pads every edge to the same decimals."""
    printed = [text for text in texts if re.fullmatch(r"[\[(]\S+, \S+\)", text) and read_range(text, decimal_comma)]
    edges = [edge for text in printed for edge in text[1:-1].split(", ") if "inf" not in edge]
    decimals = {len(edge.partition(".")[2]) for edge in edges}
    return any(text.startswith("(-inf, ") for text in printed) and len(decimals) == 1 and min(decimals) >= 2
