"""Fields that a formula works out from others."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from contest_core.datasets import hints, inference
from contest_core.datasets.dataset import load_dataset
from contest_core.datasets.description import Description
from contest_core.errors import InputError
from contest_core.schema import Array, Field, Flags, Schema
from contest_core.schema.cells import excerpt
from contest_core.schema.fields import name_key
from contest_core.schema.formula import Formula
from contest_core.wording import Text

_MOST = 50
_USES = ("model", "evidence", "record")


def stated(about: Description) -> list[str]:
    return [f"{field.name} = {field.formula}" for field in about.fields if field.formula]


def with_formulas(about: Description, lines: Sequence[str], folder: Path) -> tuple[Description, list[str]]:
    """With these derived fields and no others, and what the lender should know. Each line is NAME = FORMULA."""
    if len(lines) > _MOST:
        raise InputError(Text("formulas.too-many", most=_MOST))
    earlier = {name_key(f.name): f for f in about.fields if f.formula}
    notes = list[str]()
    fields = [field for field in about.fields if not field.formula]
    rows = load_dataset(_describing(about, fields), folder).rows
    for line in lines:
        name, text = _parts(line, about, fields)
        try:
            formula = Schema(fields=tuple(fields)).formula(text)
            if np.isnan(values := formula.of(rows)).all():
                raise InputError(Text("formulas.always-blank"))
        except InputError as error:
            raise InputError(Text("formulas.in-field", name=name, faults=error.problems)) from None
        at = next((at for at, field in enumerate(fields) if name_key(field.name) == name_key(name)), len(fields))
        if at in formula.columns:
            raise InputError(Text("formulas.circle", name=name))
        if at < len(fields):
            _require_agreement(fields[at], rows, at, formula)
        worded = next(iter(fields[at:]), None) or earlier.get(name_key(name))
        fields[at : at + 1] = [_field(name, text, values, [fields[column] for column in formula.columns], worded)]
        rows = np.column_stack([rows[:, :at], values, rows[:, at + 1 :]])
        if blank := int(np.isnan(values).sum()):
            notes.append(Text("formulas.some-blank", name=name, n=blank, rows=len(values)))
    return load_dataset(_describing(about, fields), folder).about, notes


def _parts(line: str, about: Description, fields: Sequence[Field]) -> tuple[str, str]:
    found = re.fullmatch(r"`?([^=<>!`]{1,60}?)`? ?=(?!=)(.+)", " ".join(line.split()))
    if not found or not name_key(found[1]):
        raise InputError(Text("formulas.no-name", text=excerpt(line)))
    taken = (about.target, about.identifier, about.scores, *(field.name for field in fields if field.formula))
    if name_key(found[1]) in map(name_key, taken):
        raise InputError(Text("fields.name-twice", name=found[1]))
    return found[1], found[2].strip()


def _field(name: str, text: str, values: Array, parts: Sequence[Field], worded: Field | None) -> Field:
    """It is as protected, and as far from the model, as the most guarded of its parts."""
    guarded = [*parts, *filter(None, [worded])]
    marks = {"protected": any(f.protected for f in guarded), "use": max((f.use for f in guarded), key=_USES.index)}
    words = worded.model_dump(include={"name", "label", "unit", "note", "more", "less"}) if worded else {}
    numbers = {"kind": "number", "decimals": inference.limits(name, values)["decimals"], "may_be_blank": True}
    return Field.model_validate({"name": name, "label": hints.label(name), "formula": text} | numbers | marks | words)


def _require_agreement(field: Field, rows: Array, at: int, formula: Formula) -> None:
    """The table has a column of this name already."""
    if field.levels:
        raise InputError(Text("fields.name-twice", name=field.name))
    column = rows[:, at]
    values = formula.of(rows)
    given = field.numbers(column)
    wrong = np.flatnonzero(disagree(given, values) & disagree(given, _halves_down(formula).of(rows)))
    if len(wrong):
        facts = {"row": int(wrong[0]), "theirs": float(column[wrong[0]]), "ours": float(values[wrong[0]])}
        raise InputError(Text("formulas.column-differs", name=field.name, n=len(wrong), **facts))


def _halves_down(formula: Formula) -> Formula:
    """`round` takes halves up. The lender's own program may have taken one down."""
    steps = list(formula.steps)
    for at in range(len(steps)):
        if steps[at : at + 3] == [("number", 0.5), ("+", 0), ("floor", 0)]:
            steps[at] = ("number", 0.5 - 1e-6)
    return Formula(tuple(steps))


def disagree(given: Array, worked_out: Array) -> Flags:
    """Where a lender's own figure is not the formula's, beyond its rounding."""
    decimals = next((n for n in range(6) if np.allclose(given.round(n), given, 0, 1e-9, equal_nan=True)), 6)
    return np.abs(given - worked_out) > 10.0**-decimals / 2 + 1e-6 * np.abs(given)


def _describing(about: Description, fields: Sequence[Field]) -> dict[str, object]:
    """What was proposed about a column no longer holds once it is derived, or gone."""
    names = {field.name for field in fields}
    lapsed = {f.name for f in fields if f.formula} | {f.name for f in about.fields if f.name not in names}
    return about.model_dump() | {
        "fields": [field.model_dump() for field in fields],
        "headline": [name for name in about.headline if name in names],
        "rules": [rule for rule in about.rules if rule.get("field") not in lapsed],
        "proposals": [proposed for proposed in about.proposals if proposed.column not in lapsed],
    }
