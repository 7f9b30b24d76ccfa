"""Propose a field from one column, with the evidence for each choice that only the lender can confirm."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from contest_core.datasets import hints, inference
from contest_core.datasets.description import Proposed
from contest_core.datasets.history import Column
from contest_core.datasets.notation import natural_order
from contest_core.schema import Array, Field, Flags
from contest_core.schema.cells import BLANKS, as_text

AGE = "Some laws forbid scoring by age (in Germany, BDSG § 37a): ask your lawyer."
_CHANGES = {"up": "raise", "down": "lower", "any": "change"}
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
        kind = {"kind": "number", "unit": column.unit} | inference.limits(name, _numbers(cells))
    return Field.model_validate({"name": name, "label": hints.label(name)} | kind)


def _numbers(cells: Sequence[str]) -> Array:
    return np.array([float(cell or "nan") for cell in cells])


def readings(field: Field, cells: Sequence[str], protected: bool) -> Iterator[Offer]:
    """What the cells may mean beyond how they are written."""
    name, offer = field.name, partial(Proposed, topic="reading", column=field.name)
    if field.levels:
        known = [code for code in field.codes if as_text(code) not in BLANKS]
        if order := natural_order(field.codes) or natural_order(known):
            blanks = [code for code in field.codes if code not in order]
            shown = "; ".join(order if len(order) < 8 else [*order[:5], "…", order[-1]])
            yield (
                offer(
                    evidence=f"{name} looks ordered: {shown}.",
                    action="Keep this order" + "".join(f", and read “{code}” as blank" for code in blanks),
                    settings={"kind": "ordered", "levels": order, "may_be_blank": field.may_be_blank or bool(blanks)},
                    otherwise={"kind": "unordered", "levels": blanks, "may_be_blank": field.may_be_blank},
                    merges=len(blanks) + field.may_be_blank > 1 and not _READ_AS_BLANK.issuperset(blanks),
                ),
                True,
            )
        return
    values = _numbers(cells)
    seen = np.unique(values[~np.isnan(values)])
    few = len(seen) <= inference.FEW and not field.decimals and not field.unit
    coded = few and (hints.is_coded(name) or (protected and not hints.is_age(name)))
    if not coded and (codes := inference.special_codes(values)):
        rest, limits = seen[~np.isin(seen, codes)], inference.limits(name, values, codes)
        listed = " or ".join(f"{code:.0f}" for code in codes)
        yield (
            offer(
                evidence=f"{name}: {listed} is taken as a special code. It stands in {np.isin(values, codes).sum():,} "
                f"of {len(values):,} rows, and all others lie from {field.show(rest[0])} to {field.show(rest[-1])}.",
                action=f"Read {listed} as unknown",
                settings={"unknown_code": codes[0], "other_codes": codes[1:]} | limits,
                otherwise=inference.limits(name, values),
                merges=len(codes) > 1 or field.may_be_blank,
            ),
            True,
        )
    elif coded or (few and 2 < len(seen) <= inference.FEW // 2 and not hints.is_count(name)):
        yield (
            offer(
                evidence=f"{name} holds only {', '.join(f'{value:.0f}' for value in seen)}"
                + (", and its name suggests codes." if coded else ". They are taken as numbers."),
                action="Read them as codes, in no order",
                settings={"kind": "unordered", "levels": [f"{value:.0f}" for value in seen]},
                otherwise={"kind": "number"},
            ),
            coded,
        )


def uses(field: Field, cells: Sequence[str], repaid: Flags, *, protected: bool, kept: bool) -> Iterator[Offer]:
    """Whether a model should see the field. `protected` and `kept` are what the lender has stated."""
    name, offer = field.name, partial(Proposed, column=field.name)
    held_back = {"use": "record"} if field.use == "model" else {}
    by_levels = hints.are_protected(field.codes)
    if protected or by_levels or hints.is_protected(name):
        sign = (
            "you said so"
            if protected
            else f"it holds {', '.join(field.codes[:4])}"
            if by_levels
            else "its name says so"
        )
        mark = partial(offer, topic="protected", evidence=f"{name} is a protected trait: {sign}.")
        if hints.is_age(name) or kept or not held_back:
            yield mark(action="Mark it as protected", settings={"protected": True}), True
        else:
            yield mark(action="Protect it, and keep it from the model", settings={"protected": True} | held_back), True
        if hints.is_age(name) and held_back:
            yield mark(evidence=f"{name} tells age. {AGE}", action="Keep it from the model", settings=held_back), False
    elif held_back and (sign := inference.leak(field, _encoded(field, cells), repaid)):
        evidence = f"{name} may be a leak, known only after the loan was given: {sign}."
        known_before = kept or (hints.direction(name) > 0 and not hints.is_afterwards(name))
        yield (
            offer(topic="leak", evidence=evidence, action="Keep it from the model", settings=held_back),
            not known_before,
        )


def _encoded(field: Field, cells: Sequence[str]) -> Array:
    if field.levels:
        places = {code: at for at, code in enumerate(field.codes)}
        return np.array([places.get(cell, np.nan) for cell in cells])
    return np.where(np.isin(values := _numbers(cells), field.special_codes), np.nan, values)


def advice(field: Field, cells: Sequence[str], repaid: Flags) -> Iterator[Offer]:
    """What applicants may be told to change, and the rules that a model should keep."""
    name, offer = field.name, partial(Proposed, topic="advice", column=field.name)
    if field.protected or field.use == "record":
        return
    if hints.is_irrelevant(name):
        evidence = "By its name, it has no bearing on repayment."
        yield offer(evidence=evidence, action="Mark it as irrelevant", settings={"relevant": False}), True
        return
    if not field.has_order or (field.levels and not any(map(str.isdigit, "".join(field.codes)))):
        return
    if change := hints.change(name):
        evidence = f"By its name, a person can {_CHANGES[change]} it."
        yield offer(evidence=evidence, action=f"Let advice {_CHANGES[change]} it", settings={"change": change}), True
    if sign := hints.direction(name):
        column, effect = _encoded(field, cells), "hurt" if sign > 0 else "help"
        agrees = sign * np.nansum((column - np.nanmean(column)) * repaid) > 0
        rule: dict[str, Any] = {"kind": "monotonicity", "field": name, "more": f"never_{effect}s"}
        evidence = f"By its name, more should never {effect}. Past loans {'agree' if agrees else 'say otherwise'}."
        action = f"Count it as a conflict if more {effect}s"
        yield offer(evidence=evidence, action=action, rule=rule), bool(agrees) or hints.is_amount_asked(name)
