"""Read a table of past applications whose columns are not known yet."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from statistics import mode

from contest_core.datasets.files import fits
from contest_core.datasets.lines import Line, heading, is_filled, starts_like_others, totals_label
from contest_core.datasets.notation import unit_of
from contest_core.errors import InputError, unknown
from contest_core.schema.cells import BLANKS, LARGEST, as_text, excerpt, readings
from contest_core.schema.fields import name_key
from contest_core.wording import Text

MAX_FIELDS = 200
# A column is one of numbers if this share of its filled cells are. The others are then faults.
_MOSTLY = 0.9


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    cells: Sequence[object]
    #: What a second header calls it.
    alias: str = ""

    @cached_property
    def counts(self) -> Counter[object]:
        return Counter(cell for cell in self.cells if is_filled(cell) and cell == cell)

    @cached_property
    def unit(self) -> str:
        return unit_of(islice(self.counts, 1000))

    @cached_property
    def numbers(self) -> dict[object, dict[str, float]] | None:
        """Each cell's number under each decimal mark, if this is a column of numbers."""
        filled = [cell for cell in self.counts if as_text(cell) not in BLANKS]
        read = {cell: readings(as_text(cell), ".," if isinstance(cell, str) else ".", self.unit) for cell in filled}
        good = [cell for cell in filled if read[cell]]
        share = sum(self.counts[cell] for cell in good) / max(1, sum(self.counts[cell] for cell in filled))
        if share == 1 or (share >= _MOSTLY and len(good) > 3 * (len(filled) - len(good))):
            return read
        return None

    def spelled(self) -> dict[object, str]:
        """Each cell's level. Spellings that differ in case or padding become the most common one."""
        usual: dict[str, str] = {}
        for cell, _ in self.counts.most_common():
            shown = " ".join(str(cell).split())
            usual.setdefault(as_text(cell), re.sub(r"^(-?\d+)\.0+$", r"\1", shown))
        return {cell: usual[as_text(cell)] for cell in self.counts}


@dataclass(frozen=True, eq=False)
class PastTable:
    columns: list[Column]
    #: The line that each row came from.
    lines: list[int]
    #: Lines that do not fit the header, and are not among the rows.
    faults: dict[int, str]
    notes: Sequence[str] = ()

    def __getitem__(self, name: str) -> Column:
        for key in (name_key(name), f"column{name.strip()}"):
            for column in self.columns:
                if name_key(column.name) == key:
                    return column
        if len(called := [column for column in self.columns if column.alias and column.alias == name_key(name)]) == 1:
            return called[0]
        raise unknown("column", name, [column.name for column in self.columns])


def read_history(lines: list[Line]) -> PastTable:
    names, spare, length = heading(lines)
    header = names.cells if names else [f"column {at}" for at in range(1, len(lines[length].cells) + 1)]
    body = [line for line in lines[length:] if list(line.cells) != list(header)]
    if not body:
        raise InputError(Text("tables.no-rows"))
    notes = []
    aliases = {}
    if names and spare:
        notes.append(Text("tables.two-headers", line=names.number))
        aliases = {at: name_key(cell or "") for at, cell in enumerate(spare.cells, 1)}
    while totals_label(body) and not starts_like_others(body):
        notes.append(Text("tables.skipped-totals-of-loans", line=body.pop().number))
    usual = mode(len(line.cells) for line in body)
    faults: dict[int, str] = {
        line.number: Text("tables.line-misfit", line=line.number, n=len(line.cells), header=len(header))
        for line in body
        if not fits(line, header, usual)
    }
    body = [line for line in body if line.number not in faults]
    columns = []
    for at, (name, *cells) in enumerate(zip(header, *(line.cells for line in body), strict=False), 1):
        if name_key(name or ""):
            columns.append(Column(" ".join(str(name).split()), cells, aliases.get(at, "")))
        elif any(map(is_filled, cells)):
            columns.append(Column(f"column {at}", cells, aliases.get(at, "")))
    if len(columns) > MAX_FIELDS:
        raise InputError(Text("tables.too-many-fields", count=len(columns), most=MAX_FIELDS))
    keys = Counter(name_key(column.name) for column in columns)
    if twice := [column.name for column in columns if keys[name_key(column.name)] > 1]:
        raise InputError(Text("tables.names-alike", names=twice))
    return PastTable(columns, [line.number for line in body], faults, notes)


def decimal_mark(columns: Collection[Column]) -> str | None:
    """The mark that the cells with only one reading use."""
    typed = (read for c in columns for cell, read in (c.numbers or {}).items() if isinstance(cell, str))
    marks = Counter(mark for read in typed if len(read) == 1 for mark in read)
    if len(marks) == 1:
        return next(iter(marks))
    return None


def plain_cells(column: Column, mark: str | None) -> tuple[dict[object, str], dict[object, str]]:
    """Each distinct cell as it is stored, and what is wrong with those that cannot be."""
    if column.numbers is None:
        return column.spelled(), {}
    mark = mark or decimal_mark([column])
    stored = {}
    faults = dict[object, str]()
    for cell, read in column.numbers.items():
        values = {value for own, value in read.items() if mark in (own, None) or not isinstance(cell, str)}
        if len(values) > 1:
            raise InputError(Text("tables.decimal-ambiguous", name=column.name, cell=cell, either=sorted(values)))
        if values and abs(number := values.pop()) < LARGEST:
            stored[cell] = repr(number).removesuffix(".0")
        else:
            faults[cell] = Text("fields.no-number", field=column.name, cell=excerpt(cell))
    return stored, faults
