"""Propose a field from one column, with the evidence for each choice that only the lender can confirm."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from contest_core.datasets import hints, inference
from contest_core.datasets.description import Proposed
from contest_core.datasets.history import Column
from contest_core.datasets.notation import natural_order
from contest_core.schema import Array, Field, Flags
from contest_core.schema.cells import BLANKS, as_text
from contest_core.wording import Text

#: What pandas reads as a blank. A lender's model will have seen any other spelling as a level.
_READ_AS_BLANK = {"n/a", "N/A", "NA", "#N/A", "null", "NULL", "nan", "NaN", "None", "<NA>"}
#: A proposal, and whether it stands until the lender says otherwise.
Offer = tuple[Proposed, bool]


def plain_field(column: Column, cells: Sequence[str], as_levels: bool = False) -> Field:
    """The column as it is written, before any proposal."""
    name = column.name
    if as_levels or column.numbers is None:
        levels = inference.levels_of(name, set(cells) - {""})
        kind = {"kind": "unordered", "levels": levels, "may_be_blank": "" in cells, "inferred": ["filled"]}
    else:
        units = {"unit": column.unit, "written_unit": column.unit}
        kind = {"kind": "number"} | units | inference.limits(name, _numbers(cells))
    return Field.model_validate({"name": name, "label": hints.label(name)} | kind)


def _numbers(cells: Sequence[str]) -> Array:
    return np.array([float(cell or "nan") for cell in cells])


def readings(field: Field, cells: Sequence[str], protected: bool) -> Iterator[Offer]:
    """What the cells may mean beyond how they are written."""
    if field.levels:
        known = [code for code in field.codes if as_text(code) not in BLANKS]
        if order := natural_order(field.codes) or natural_order(known):
            yield _as_ordered(field, order), True
        return
    name = field.name
    values = _numbers(cells)
    seen = np.unique(values[~np.isnan(values)])
    most = inference.MAX_LEVELS if hints.is_a_type(name) else inference.FEW
    few = len(seen) <= most and not field.decimals and not field.unit
    coded = few and (hints.is_coded(name) or (protected and not hints.is_age(name)))
    if not coded and (codes := inference.special_codes(values)):
        yield _as_unknown(field, values, codes), True
    elif coded or (few and 2 < len(seen) <= inference.FEW // 2 and not hints.is_count(name)):
        yield _as_codes(name, [f"{value:.0f}" for value in seen], coded), coded


def _as_ordered(field: Field, order: list[str]) -> Proposed:
    blanks = [code for code in field.codes if code not in order]
    shown = "; ".join(order)
    if len(order) >= 8:
        shown = "; ".join([*order[:5], "…", order[-1]])
    quoted = [Text("fields.quoted", level=code) for code in blanks]
    action = Text("tables.action.order")
    if blanks:
        action = Text("tables.action.order-with-blanks", blanks=quoted)
    return Proposed(
        topic="reading",
        column=field.name,
        evidence=Text("tables.reading.ordered", name=field.name, order=shown),
        action=action,
        settings={"kind": "ordered", "levels": order, "may_be_blank": field.may_be_blank or bool(blanks)},
        otherwise={"kind": "unordered", "levels": blanks, "may_be_blank": field.may_be_blank},
        merges=len(blanks) + field.may_be_blank > 1 and not _READ_AS_BLANK.issuperset(blanks),
    )


def _as_unknown(field: Field, values: Array, codes: list[float]) -> Proposed:
    name = field.name
    special = np.isin(values, codes)
    low = field.show(np.nanmin(values[~special]))
    high = field.show(np.nanmax(values[~special]))
    facts = {"count": int(special.sum()), "rows": len(values), "low": low, "high": high}
    action = Text("tables.action.read-as-unknown", codes=codes)
    settings = {"unknown_code": codes[0]}
    limits: dict[str, Any] = inference.limits(name, values, codes)
    if codes[1:] or field.may_be_blank:  # they may say opposite things
        action = Text("tables.action.read-as-special", codes=codes, n=len(codes))
        settings = {"special": [{"code": f"{code:.15g}", "label": f"{code:.15g}"} for code in codes]}  # type: ignore[dict-item]
        limits["may_be_blank"] = field.may_be_blank
    return Proposed(
        topic="reading",
        column=name,
        evidence=Text("tables.reading.special-code", name=name, codes=codes, **facts),
        action=action,
        settings=settings | limits,
        otherwise=inference.limits(name, values),
    )


def _as_codes(name: str, codes: list[str], by_name: bool) -> Proposed:
    return Proposed(
        topic="reading",
        column=name,
        evidence=Text("tables.reading.codes" if by_name else "tables.reading.few-numbers", name=name, codes=codes),
        action=Text("tables.action.read-as-codes"),
        settings={"kind": "unordered", "levels": codes},
        otherwise={"kind": "number"},
    )


def uses(
    field: Field, cells: Sequence[str], repaid: Flags, *, protected: bool, kept: bool, asked: inference.Asked | None
) -> Iterator[Offer]:
    """Whether a model should see the field. `protected` and `kept` are what the lender has stated."""
    name = field.name
    is_shown = field.use == "model"
    held_back = {"use": "record"}
    hold_back = partial(Proposed, column=name, action=Text("tables.action.hold-back"), settings=held_back)
    if evidence := _sign_of_protection(field, protected):
        mark = partial(Proposed, topic="protected", column=name, evidence=evidence)
        is_age = hints.is_age(name)
        if is_age or kept or not is_shown:
            yield mark(action=Text("tables.action.protect"), settings={"protected": True}), True
        else:
            action = Text("tables.action.protect-and-hold-back")
            yield mark(action=action, settings={"protected": True} | held_back), True
        if is_age and is_shown:
            yield hold_back(topic="protected", evidence=Text("tables.protected.age", name=name)), False
    elif is_shown and (evidence := inference.leak(field, _encoded(field, cells), repaid, asked)):
        known_before = kept or (hints.direction(name) > 0 and not hints.is_afterwards(name))
        yield hold_back(topic="leak", evidence=evidence), not known_before
    elif is_shown and hints.is_afterwards(name):
        yield hold_back(topic="leak", evidence=Text("tables.leak.by-name-alone", name=name)), False


def amounts_asked(fields: Iterable[Field], cells: Mapping[str, Sequence[str]]) -> inference.Asked | None:
    for field in fields:
        if not field.levels and hints.is_amount_asked(field.name) and not hints.is_afterwards(field.name):
            return inference.Asked(field.name, _numbers(cells[field.name]))
    return None


def _sign_of_protection(field: Field, stated: bool) -> str:
    if stated:
        return Text("tables.protected.stated", name=field.name)
    if hints.are_protected(field.codes):
        return Text("tables.protected.by-levels", name=field.name, levels=field.codes[:4])
    if hints.is_protected(field.name):
        return Text("tables.protected.by-name", name=field.name)
    return ""


def _encoded(field: Field, cells: Sequence[str]) -> Array:
    if field.levels:
        places = {code: at for at, code in enumerate(field.codes)}
        return np.array([places.get(cell, np.nan) for cell in cells])
    values = _numbers(cells)
    return np.where(np.isin(values, field.special_codes), np.nan, field.numbers(values))


def advice(field: Field, cells: Sequence[str], repaid: Flags) -> Iterator[Offer]:
    """What applicants may be told to change, and the rules that a model should keep."""
    name = field.name
    offer = partial(Proposed, topic="advice", column=field.name)
    counts_up = not field.levels and field.minimum >= 0  # days before the application count down
    rate = hints.per_year(name) if counts_up else 0
    if rate:
        action = Text("describing.proposed.time", rate=rate)
        yield (
            offer(evidence=Text("describing.proposed.time-evidence"), action=action, settings={"per_year": rate}),
            True,
        )
    if field.protected or field.use == "record":
        return
    if hints.is_irrelevant(name):
        evidence = Text("tables.advice.irrelevant")
        action = Text("tables.action.irrelevant")
        yield offer(evidence=evidence, action=action, settings={"relevant": False}), True
        return
    if not field.has_order or (field.levels and not any(map(str.isdigit, "".join(field.codes)))):
        return
    change = hints.change(name)
    if change and not rate:
        evidence = Text(f"tables.advice.change-{change}")
        action = Text(f"tables.action.change-{change}")
        marks: dict[str, Any] = {"change": change}
        if hints.is_loan_term(name):
            marks["loan_term"] = True
        yield offer(evidence=evidence, action=action, settings=marks), True
    if sign := hints.direction(name):
        column = _encoded(field, cells)
        more = "never_hurts" if sign > 0 else "never_helps"
        agrees = bool(sign * np.nansum((column - np.nanmean(column)) * repaid) > 0)
        evidence = Text(f"tables.advice.{more}")
        if not agrees:
            evidence = Text(f"tables.advice.{more}-despite-past")
        action = Text(f"tables.action.rule-{more}")
        rule = {"kind": "monotonicity", "field": name, "more": more}
        yield offer(evidence=evidence, action=action, rule=rule), agrees or hints.is_amount_asked(name)
