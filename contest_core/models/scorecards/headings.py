"""Find the header of a points table, and what each of its columns holds."""

import re
from typing import Literal

from contest_core.errors import InputError
from contest_core.schema.cells import excerpt
from contest_core.schema.fields import name_key
from contest_core.wording import Text

Part = Literal["name", "bin", "points", "low", "high", "count"]
#: A line's number, and its cells.
Row = tuple[int, list[str]]

_FIELD = "variable|characteristic|field|feature|predictor|column|factor|var|parameter|criterion|input|driver"
_BIN = "bin|value|attribute|range|band|interval|category|level|group|class|bucket|condition"
_END = "(value|val|bound|limit|edge|end)?"
#: What each column may be called, as `name_key` writes it. The likeliest comes first.
_HEADINGS: dict[Part, list[str]] = {
    "name": [
        *_FIELD.split("|"),
        rf"(risk|model)?({_FIELD})s?(name)?|name|dummy|merkmal|caractéristique|característica|变量(名称?)?|特征(名称?)?",
        rf"original({_FIELD})(name)?",
    ],
    "bin": [
        *_BIN.split("|"),
        rf"({_FIELD}|{_BIN})?({_BIN})(s|label|name|description)?|categories|classes|binning",
        "ausprägung|klasse|modalité|classe|rango|intervalo|tramo|categoría|(变量)?分箱|区间",
    ],
    "low": [rf"(bin|range|value)?(from|low|lower|min|minimum|lowest|left|start|von){_END}"],
    "high": [rf"(bin|range|value)?(to|high|upper|max|maximum|highest|right|end|bis){_END}"],
    "count": ["count"],
}
_POINTS = r"(partial|scorecard|score|bin|card|scaled|aligned)?(points?|scores?|pts)|punkte|puntos|puntaje|pontos"
_POINTS += "|punti|(对应)?分数|得分|评分|分值"
_FINAL = r"final(points|score)|(points|score)final"
_WITHIN = 20


def find_header(lines: list[Row], name: str) -> tuple[int, dict[Part, int]]:
    """The header's place among the lines, and each part's column. Without one for bins, the names hold them too."""
    nearest: list[str] = []
    found: dict[Part, int] = {}
    for at, (_, header) in enumerate(lines[:_WITHIN]):
        body = [cells for _, cells in lines[at + 1 :]]
        columns = _columns(header, body)
        if not _lacking(columns, body):
            return at, columns
        if len(columns) > len(found):
            nearest = header
            found = columns
            lacking = _lacking(columns, body)
    problems = [Text("scorecards.no-header", name=name)]
    if found:
        headings = [excerpt(cell) for cell in nearest if cell][:12]
        problems.append(Text("scorecards.headings", headings=headings))
        problems += [Text(f"scorecards.rename.{part}") for part in lacking]
    raise InputError(*problems)


def split_name(cell: str) -> tuple[str, str] | None:
    """A field and its bin in one cell, as in grade:A, grade=A or age >= 60."""
    found = re.fullmatch(r"([^:=<>\[(]+)(?::|==?)(.+)|([^\W\d][^:=<>\[(]*)([<>\[(].+)", cell, re.DOTALL)
    if not found:
        return None
    name, text = (part.strip() for part in found.groups() if part is not None)
    return name, text


def _columns(header: list[str], body: list[list[str]]) -> dict[Part, int]:
    keys = [name_key(re.sub(r"\(.*?\)", "", excerpt(cell))) for cell in header]
    columns: dict[Part, int] = {}
    for part, patterns in _HEADINGS.items():
        places = (at for pattern in patterns for at, key in enumerate(keys) if re.fullmatch(pattern, key))
        if (place := next(places, None)) is not None:
            columns[part] = place
    if "name" not in columns and "attribute" in keys:  # some call the field so, and others the bin
        place = keys.index("attribute")
        others = _columns([*header[:place], "variable", *header[place + 1 :]], body)
        if not _lacking(others, body):
            return others
    if "name" not in columns and "bin" in columns:
        joined = columns.copy()
        joined["name"] = joined.pop("bin")
        if _holds_bins(body, joined["name"]):
            columns = joined
    if (place := _points_column(keys, body, is_header="name" in columns)) is not None:
        columns["points"] = place
    return columns


def _points_column(keys: list[str], body: list[list[str]], *, is_header: bool) -> int | None:
    places = [at for at, key in enumerate(keys) if re.fullmatch(f"{_POINTS}|{_FINAL}", key)]
    places = places or [at for at, key in enumerate(keys) if re.match("score|points", key) or key.endswith("score")]
    differing = {tuple("".join(cells[at : at + 1]) for cells in body) for at in places}
    if len(differing) > 1 and is_header:
        raise InputError(Text("scorecards.two-columns"))
    return next(iter(places), None)


def _lacking(columns: dict[Part, int], body: list[list[str]]) -> list[Literal["name", "bin", "points"]]:
    has_bins = "bin" in columns or ("low" in columns and "high" in columns)
    present: dict[Literal["name", "bin", "points"], bool] = {
        "name": "name" in columns,
        "bin": has_bins or ("name" in columns and _holds_bins(body, columns["name"])),
        "points": "points" in columns,
    }
    return [part for part, is_there in present.items() if not is_there]


def _holds_bins(body: list[list[str]], place: int) -> bool:
    cells = [cell for cells in body for cell in cells[place : place + 1] if cell]
    return 2 * sum(split_name(cell[:300]) is not None for cell in cells) > len(cells)
