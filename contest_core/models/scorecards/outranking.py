"""A lender's card outranks what Contest guessed about a column: which values are blanks, and which are codes."""

from pathlib import Path

import numpy as np

from contest_core.datasets import Dataset, load_dataset, review
from contest_core.datasets.dataset import stored_columns
from contest_core.datasets.description import Description, Proposed
from contest_core.errors import InputError
from contest_core.models.scorecards.card import SPECIAL, Card, Test
from contest_core.models.scorecards.ladder import looks_like_a_code
from contest_core.schema import Array, Field, Level
from contest_core.wording import Text


def as_the_card_reads(dataset: Dataset, card: Card, folder: Path) -> tuple[Dataset, list[str]]:
    """The data, with no value read as a blank that the card tells from one. Its rows are in `folder`."""
    about = dataset.about
    notes = list[str]()
    if dataset.is_built_in:
        return dataset, notes
    for proposed in about.proposals:
        if named := _levels_named(about, proposed, card, dataset):
            about = review.decided(about, proposed, False)
            notes.append(Text("scorecards.levels-kept", name=proposed.column, levels=named))
    fields = list(about.fields)
    for column, field in enumerate(fields):
        if field.levels or field.formula:
            continue
        tests = _tests(card, dataset, field)
        codes = [*_told_from_blanks(field, tests), *_listed_codes(field, tests, dataset.rows[:, column])]
        if codes:
            has_blanks = "" in stored_columns(folder / about.rows)[field.name]
            fields[column] = _keeping(field, codes, has_blanks=has_blanks)
            notes.append(Text("scorecards.codes-kept", name=field.name, codes=codes))
    if not notes:
        return dataset, notes
    kept = {field.name for field, old in zip(fields, about.fields, strict=True) if field != old}
    proposals = [each for each in about.proposals if not (each.column in kept and "unknown_code" in each.settings)]
    about = about.model_copy(update={"fields": tuple(fields), "proposals": tuple(proposals)})
    return load_dataset(about.model_dump(), folder), notes


def _tests(card: Card, dataset: Dataset, field: Field) -> list[Test]:
    """Empty where the card cannot be read, which binding it will say."""
    own = [each for each in card.characteristics if dataset.schema.find(each.name) is dataset.schema.find(field.name)]
    try:
        return [each.test(field) for characteristic in own for each in characteristic.bins]
    except InputError:
        return []


def _levels_named(about: Description, proposed: Proposed, card: Card, dataset: Dataset) -> list[str]:
    """The levels, such as "unknown", that this proposal reads as blanks and that the card has a bin for."""
    levels = proposed.otherwise.get("levels") if proposed.topic == "reading" else None
    if not levels or not review.stands(about, proposed):
        return []
    field = review.applied(dataset.schema[proposed.column], proposed, False)
    named = {code for test in _tests(card, dataset, field) for code in test.levels}
    return [code for code in levels if code in named]


def _told_from_blanks(field: Field, tests: list[Test]) -> list[float]:
    """The codes that are read as blanks, unless the card has one bin for them and a blank."""
    if not tests:
        return []
    of_blank = next((test for test in tests if test.holds(None)), None)
    for code in field.special_codes:
        holding = sorted((test for test in tests if test.holds(code) or test.unnamed), key=lambda test: test.rank)
        if of_blank is None or (holding and holding[0] is not of_blank):
            return list(field.special_codes)
    return []


def _listed_codes(field: Field, tests: list[Test], past: Array) -> list[float]:
    """Numbers with a bin of their own, which lie apart from all other past values."""
    singles = {edge for test in tests if test.rank == SPECIAL for edge in test.edges}
    others = past[~np.isnan(past) & ~np.isin(past, [*singles, *field.kept_codes])]
    if not len(others):
        return []
    unknown = singles - {*field.kept_codes, *field.special_codes}
    apart = (number for number in unknown if number < 0 <= others.min() or number > others.max() + 1)
    return sorted(number for number in apart if looks_like_a_code(number) and abs(number) < 1e15)


def _keeping(field: Field, codes: list[float], *, has_blanks: bool) -> Field:
    known = {float(level.code): level for level in field.named}
    special = known | {code: Level(code=f"{code:.15g}", label=f"{code:.15g}") for code in codes if code not in known}
    changes: dict[str, object] = {"special": tuple(special.values())}
    if set(field.special_codes).intersection(codes):
        changes |= {"unknown_code": None, "other_codes": (), "may_be_blank": has_blanks}
    return field.model_copy(update=changes)
