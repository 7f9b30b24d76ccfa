"""From a lender's table to a proposed description, with all that the lender should check."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from contest_core.datasets import hints, inference
from contest_core.datasets.csv_lines import csv_lines
from contest_core.datasets.description import Description
from contest_core.datasets.files import refuse_or_list
from contest_core.datasets.history import Column, History, decimal_mark, plain_cells
from contest_core.errors import InputError
from contest_core.schema import Field, Flags, Frozen
from contest_core.schema.cells import as_text

FEWEST_OF_EACH = 15
_LEAK = 0.95
_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|[a-z]{3}[- ]\d{4}$|\d{1,2}[- ][a-z]{3,9}[- ]\d{2,4}", re.I)


class Choices(Frozen):
    """What the lender states about its table."""

    target: str
    good: str
    identifier: str | None = None
    protected: tuple[str, ...] = ()
    evidence: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    drop: tuple[str, ...] = ()
    decimal: Literal["point", "comma"] | None = None
    skip_bad_rows: bool = False


@dataclass(frozen=True)
class Proposal:
    about: Description
    #: The rows as they are stored.
    rows: bytes
    repaid: Flags
    notes: list[str]


def propose(history: History, title: str, choices: Choices) -> Proposal:
    target, notes = history[choices.target], []
    stated = {part: [history[name].name for name in getattr(choices, part)] for part in _NAMED_PARTS}
    identifier = history[choices.identifier] if choices.identifier else None
    if identifier is target or any(target.name in names for names in stated.values()):
        raise InputError(f"{target.name} is the outcome, so it can be nothing else.")
    candidates = []
    for column in (c for c in history.columns if c not in (target, identifier) and c.name not in stated["drop"]):
        if _is_identifier(column):
            notes.append(f"{column.name} looks like an identifier, so it is no field.")
            identifier = identifier or column
        elif reason := _useless(column):
            notes.append(f"{column.name} is left out: {reason}.")
        else:
            candidates.append(column)
    if not candidates:
        raise InputError(*notes, "The table has no column that could be a field.")
    cells, skipped = _cells(history, candidates, target, identifier, choices)
    good, bad = _outcomes(target.name, cells[target.name], choices.good)
    repaid = np.array(cells[target.name]) == good
    fields = [_field(column, cells[column.name], stated) for column in candidates]
    columns = {field.name: _encoded(field, cells[field.name]) for field in fields}
    table = "".join(csv_lines([cells, *zip(*cells.values(), strict=True)])).encode()
    about = Description(
        title=title,
        rows=f"rows-{hashlib.sha256(table).hexdigest()[:12]}.csv",
        target=target.name,
        good=good,
        bad=bad,
        identifier=identifier.name if identifier else "",
        left_out=tuple(column.name for column in history.columns if column.name not in cells),
        headline=tuple(field.name for field in fields if not field.protected)[:4],
        rules=({"kind": "continuity", "epsilon": 0.25}, *_rules(fields, columns, repaid)),
        fields=tuple(fields),
    )
    notes += [note for field in fields for note in _doubts(field, columns[field.name], repaid)]
    return Proposal(about, table, repaid, skipped + notes)


_NAMED_PARTS = ("protected", "evidence", "categories", "drop")


def _is_identifier(column: Column) -> bool:
    count = len(column.cells)
    if len(column.counts) < 0.95 * count:
        return False
    if column.numbers is None:
        return not any(_DATE.match(as_text(cell)) for cell in list(column.counts)[:5])
    values = np.array([read.get(".", np.nan) for read in column.numbers.values()])
    return bool((values % 1 == 0).all() and (hints.is_identifier(column.name) or np.ptp(values) < 2 * count))


def _useless(column: Column) -> str:
    distinct = len(column.numbers if column.numbers is not None else set(column.spelled().values()))
    if distinct < 2 and (not distinct or column.counts.total() == len(column.cells)):
        return "it is the same in every row"
    if column.numbers is None and all(_DATE.match(as_text(cell)) for cell in list(column.counts)[:20]):
        return "it holds dates. To use it, add a column of days or years"
    if column.numbers is None and distinct > max(inference.FEW, column.counts.total() / 2):
        return "it holds names or free text"
    return ""


def _cells(
    history: History, candidates: list[Column], target: Column, identifier: Column | None, choices: Choices
) -> tuple[dict[str, list[str]], list[str]]:
    """The columns as they are stored, and the rows that were skipped."""
    mark = {"point": ".", "comma": ",", None: decimal_mark(candidates)}[choices.decimal]
    cells, faults = {}, dict(history.faults)
    for column in filter(None, [identifier, *candidates, target]):
        stored, wrong = (column.spelled(), {}) if column is identifier else plain_cells(column, mark)
        cells[column.name] = [stored.get(cell, "") for cell in column.cells]
        for line, cell in zip(history.lines, column.cells, strict=True):
            if cell in wrong or (column is target and cell not in stored):
                faults.setdefault(line, f"Line {line}, {wrong.get(cell, f'{column.name}: the outcome is missing.')}")
    skipped = refuse_or_list([faults[line] for line in sorted(faults)], choices.skip_bad_rows)
    kept = [line not in faults for line in history.lines]
    return {n: [c for c, keep in zip(column, kept, strict=True) if keep] for n, column in cells.items()}, skipped


def _outcomes(name: str, cells: list[str], stated: str) -> tuple[str, str]:
    counts = Counter(cells)
    found = ", ".join(f"{value!r} ({count:,})" for value, count in counts.most_common(8))
    if len(counts) != 2:
        raise InputError(f"{name} must hold two outcomes, and holds {len(counts):,}: {found}.")
    wanted = re.sub(r"(?<=\d)[.,]0+$", "", as_text(stated))
    good, bad = sorted(counts, key=lambda value: as_text(value) != wanted)
    if as_text(good) != wanted:
        raise InputError(f"{name} never has the good outcome {stated!r}. It holds {found}.")
    if min(counts.values()) < FEWEST_OF_EACH:
        raise InputError(f"{name} holds {found}. It takes at least {FEWEST_OF_EACH} rows of each outcome.")
    return good, bad


def _field(column: Column, cells: list[str], stated: dict[str, list[str]]) -> Field:
    name = column.name
    protected = name in stated["protected"] or hints.is_protected(name)
    values = None if column.numbers is None else np.array([float(cell or "nan") for cell in cells])
    if values is None or name in stated["categories"] or inference.are_codes(name, values, protected):
        kind = inference.text_field(name, cells)
    else:
        kind = inference.number_field(name, values, column.unit)
    use = "evidence" if name in stated["evidence"] else "record" if protected and not hints.is_age(name) else "model"
    marks = {"protected": protected, "relevant": not hints.is_irrelevant(name), "use": use}
    return Field.model_validate({"name": name, "label": hints.label(name)} | kind | marks)


def _encoded(field: Field, cells: list[str]) -> np.ndarray:
    known = {cell: field.encode(cell or None) for cell in set(cells)}
    column = np.array([known[cell] for cell in cells])
    return np.where(column == field.unknown_code, np.nan, column)


def _rules(fields: list[Field], columns: dict[str, np.ndarray], repaid: Flags) -> Iterator[dict[str, Any]]:
    """A rule is proposed where the name and the repayment rates agree on a direction."""
    for field in (field for field in fields if field.kind == "number" and field.should_matter):
        column, sign = columns[field.name], hints.direction(field.name)
        if sign and sign * np.nansum((column - np.nanmean(column)) * repaid) > 0:
            yield {"kind": "monotonicity", "field": field.name, "more": "never_hurts" if sign > 0 else "never_helps"}


def _doubts(field: Field, column: np.ndarray, repaid: Flags) -> Iterator[str]:
    if (auc := inference.gives_away(field, column, repaid)) >= _LEAK:
        yield (
            f"{field.name} may be a leak: alone it nearly gives the outcome away (AUC {auc:.2f}). If it was recorded "
            "after the decision, leave it out."
        )
    if field.unknown_code is not None:
        yield f"{field.name}: {field.unknown_code:g} is taken to mean unknown."
    distinct = len(np.unique(column[~np.isnan(column)]))
    if field.kind == "number" and field.decimals == 0 and distinct <= inference.FEW // 2:
        yield f"{field.name} is taken as a number, and has only {distinct} values. If they are codes, change its kind."
