"""From a lender's table to a proposed description, with all that the lender should check."""

import hashlib
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from contest_core.datasets import drafting, hints, review, screening
from contest_core.datasets.csv_lines import csv_lines
from contest_core.datasets.description import Description, Proposed
from contest_core.datasets.files import refuse_or_list
from contest_core.datasets.history import Column, PastTable, decimal_mark, plain_cells
from contest_core.datasets.inference import FEW, MAX_LEVELS, Asked, stray_levels
from contest_core.datasets.recorded import written
from contest_core.errors import InputError
from contest_core.schema import Field, Flags, Frozen
from contest_core.schema.cells import as_text
from contest_core.wording import Text

FEWEST_OF_EACH = 15
# Of the rules that one person may have, some are left for their own.
_MOST_RULES = 80
_NAMED_PARTS = ("protected", "evidence", "categories", "drop", "keep")
Cells = dict[str, list[str]]


class Choices(Frozen):
    """What the lender states about its table."""

    target: str
    good: str
    #: The outcomes of loans that were not repaid. Rows with any third one are left out.
    bad: tuple[str, ...] = ()
    identifier: str | None = None
    #: The column of its own model's scores.
    scores: str | None = None
    protected: tuple[str, ...] = ()
    evidence: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    drop: tuple[str, ...] = ()
    #: Inputs, whatever they look like.
    keep: tuple[str, ...] = ()
    decimal: Literal["point", "comma"] | None = None
    skip_bad_rows: bool = False


@dataclass(frozen=True)
class Proposal:
    about: Description
    #: The rows as they are stored.
    rows: bytes
    repaid: Flags
    #: How the file was read. What was proposed is in `about`.
    notes: list[str]
    #: The columns that the lender named, for each of its choices.
    stated: Mapping[str, Collection[str]]


def propose(history: PastTable, title: str, choices: Choices) -> Proposal:
    target = history[choices.target]
    stated = {part: [history[name].name for name in getattr(choices, part)] for part in _NAMED_PARTS}
    identifier = history[choices.identifier] if choices.identifier else None
    scored = [history[choices.scores]] if choices.scores else []
    if target in (identifier, *scored) or any(target.name in names for names in stated.values()):
        raise InputError(Text("tables.outcome.only", name=target.name))
    others = [
        column
        for column in history.columns
        if column not in (target, identifier, *scored) and column.name not in stated["drop"]
    ]
    doubted = [
        column for column in others if column.name not in (*stated["keep"], *stated["categories"], *stated["evidence"])
    ]
    ids = {
        column: sign for column in doubted if (sign := screening.like_an_id(column, not screening.is_unnamed(target)))
    }
    left = ids | {column: why for column in doubted if column not in ids and (why := screening.useless(column))}
    identifier = identifier or min(filter(screening.is_unique, ids), key=screening.is_unnamed, default=None)
    if not (candidates := [column for column in others if column not in left]):
        raise InputError(*left.values(), Text("tables.no-fields"))
    spares = [column for column in left if _could_be_a_field(column, column is identifier)]
    cells, skipped = _cells(history, [*candidates, *spares, *scored], target, identifier, choices)
    problems: list[str] = []
    try:
        good, bad, running = _outcomes(target.name, cells[target.name], choices)
    except InputError as error:
        problems += error.problems
    else:
        cells = _ended(cells, target.name, good, bad)
    plain = {}
    for column in [*candidates, *spares]:
        try:
            if any(cells[column.name]):
                plain[column] = drafting.plain_field(column, cells[column.name], column.name in stated["categories"])
            else:
                left.setdefault(column, Text("tables.useless.blank", name=column.name))
        except InputError as error:
            problems += error.problems
    if problems:
        raise InputError(*problems)
    repaid = np.array(cells[target.name]) == good
    asked = drafting.amounts_asked(plain.values(), cells)
    drafts = [
        _drafted(field, cells[column.name], repaid, stated, asked)
        for column, field in plain.items()
        if column not in left
    ]
    fields = [field for field, _ in drafts]
    offers = [offer for _, offers in drafts for offer in offers]
    unused = [
        _left_out(column.name, evidence, plain.get(column), column is identifier) for column, evidence in left.items()
    ]
    table = "".join(csv_lines([cells, *zip(*cells.values(), strict=True)])).encode()
    rules = [{"kind": "continuity", "epsilon": 0.25}]
    rules += [proposed.rule for proposed, taken in offers if taken and proposed.rule]
    about = Description(
        title=title,
        rows=f"rows-{hashlib.sha256(table).hexdigest()[:12]}.csv",
        target=target.name,
        good=good,
        bad=bad[0],
        identifier=identifier.name if identifier else "",
        left_out=tuple(column.name for column in history.columns if column.name in stated["drop"] or column in left),
        scores=scored[0].name if scored else "",
        written=written(history, fields),
        headline=tuple(field.name for field in fields if not field.protected and field.use != "record")[:4],
        rules=tuple(rules[:_MOST_RULES]),
        fields=tuple(fields),
        proposals=(*running, *unused, *(proposed for proposed, _ in offers)),
    )
    strays = [note for field in fields if field.levels for note in stray_levels(field.name, cells[field.name])]
    notes = [*history.notes, *skipped, *strays]
    if repaid.mean() < 0.4:
        notes.insert(0, Text("tables.outcome.good-is-rare", good=good, share=float(repaid.mean())))
    return Proposal(about, table, repaid, notes, stated)


def _could_be_a_field(column: Column, stored_anyway: bool) -> bool:
    """Such a column is stored, so that leaving it out can be reversed. Names and people's own numbers are not."""
    if column.numbers is None:
        return 1 < len(column.counts) <= min(MAX_LEVELS, max(FEW, len(column.cells) / 2))
    private = hints.is_identifier(column.name) and screening.is_unique(column) and not stored_anyway
    return len(column.numbers) > 1 and all("." in read for read in column.numbers.values()) and not private


def _left_out(name: str, evidence: str, spare: Field | None, is_the_id: bool) -> Proposed:
    if is_the_id:
        action = Text("tables.action.take-as-id")
        settled = Text("tables.is-the-id")
        otherwise = {"identifier": True}
    else:
        action = Text("tables.action.leave-out")
        settled = Text("tables.is-left-out", name=name)
        otherwise = {}
    proposed = partial(Proposed, topic="left_out", column=name, otherwise=otherwise)
    if spare:
        return proposed(evidence=evidence, action=action, spare=spare)
    return proposed(evidence=Text("common.sentences", parts=[evidence, settled]))


def _drafted(
    field: Field, cells: list[str], repaid: Flags, stated: Mapping[str, Collection[str]], asked: Asked | None
) -> tuple[Field, list[drafting.Offer]]:
    """Each step sees the field as the steps before have left it."""
    protected = field.name in stated["protected"]
    kept = field.name in stated["keep"]
    field = field.model_copy(update={"use": "evidence" if field.name in stated["evidence"] else "model"})
    offers = []
    for step in (
        partial(drafting.readings, protected=protected),
        partial(drafting.uses, repaid=repaid, protected=protected, kept=kept, asked=asked),
        partial(drafting.advice, repaid=repaid),
    ):
        for proposed, taken in step(field, cells):
            offers.append((proposed, taken))
            if taken:
                field = review.applied(field, proposed, taken)
    return field, offers


def _cells(
    history: PastTable, candidates: list[Column], target: Column, identifier: Column | None, choices: Choices
) -> tuple[Cells, list[str]]:
    """The columns as they are stored, and the rows that were skipped."""
    mark = {"point": ".", "comma": ",", None: decimal_mark(candidates)}[choices.decimal]
    cells = {}
    in_lines = dict[int, list[str]]()
    unclear = list[str]()
    for column in filter(None, dict.fromkeys([identifier, *candidates, target])):
        try:
            stored, wrong = (column.spelled(), {}) if column is identifier else plain_cells(column, mark)
        except InputError as error:
            unclear += error.problems
            continue
        cells[column.name] = [stored.get(cell, "") for cell in column.cells]
        for line, cell in zip(history.lines, column.cells, strict=True):
            if cell in wrong or (column is target and cell not in stored):
                in_lines.setdefault(line, []).append(
                    wrong.get(cell) or Text("tables.outcome.missing", name=column.name)
                )
    if unclear:
        raise InputError(*unclear)
    faults = history.faults | {
        line: Text("tables.in-line", line=line, faults=found) for line, found in in_lines.items()
    }
    skipped = refuse_or_list([faults[line] for line in sorted(faults)], choices.skip_bad_rows)
    return _only(cells, [line not in faults for line in history.lines]), skipped


def _only(cells: Cells, kept: list[bool]) -> Cells:
    return {name: [cell for cell, keep in zip(column, kept, strict=True) if keep] for name, column in cells.items()}


def _ended(cells: Cells, target: str, good: str, bad: list[str]) -> Cells:
    """The loans that have ended, each with one of two outcomes."""
    cells = _only(cells, [cell == good or cell in bad for cell in cells[target]])
    return cells | {target: [good if cell == good else bad[0] for cell in cells[target]]}


def likely_bad(statuses: Iterable[str], good: str) -> list[str]:
    """The one status that can mean "not repaid", if all the rest sound like loans that still run."""
    others = [status for status in statuses if status != good]
    ended = others if len(others) == 1 else [status for status in others if not hints.is_running(status)]
    return ended if len(ended) == 1 else []


def _outcomes(name: str, cells: list[str], choices: Choices) -> tuple[str, list[str], list[Proposed]]:
    """The good outcome, the bad ones, and a word on any others."""
    counts = Counter(cells)

    def listed(values: Collection[str]) -> list[Text]:
        found = [(value, rows) for value, rows in counts.most_common() if value in values]
        return [Text("tables.outcome.counted", value=value, rows=rows) for value, rows in found[:FEW]]

    def find(stated: str, kind: Literal["good", "bad"]) -> str:
        for value in counts:
            if as_text(value) == re.sub(r"(?<=\d)[.,]0+$", "", as_text(stated)):
                return value
        raise InputError(Text(f"tables.outcome.never-{kind}", name=name, stated=stated, held=listed(counts)))

    not_two = Text("tables.outcome.not-two", name=name, count=len(counts), held=listed(counts))
    if not 2 <= len(counts) <= 2 * FEW:
        raise InputError(not_two)
    good = find(choices.good, "good")
    bad = sorted({find(value, "bad") for value in choices.bad}) or likely_bad(counts, good)
    if not bad:
        raise InputError(Text("tables.outcome.name-the-bad", fault=not_two))
    if good in bad:
        raise InputError(Text("tables.outcome.good-and-bad", name=name, good=good))
    if min(counts[good], sum(counts[value] for value in bad)) < FEWEST_OF_EACH:
        raise InputError(Text("tables.outcome.too-few", name=name, held=listed(counts), fewest=FEWEST_OF_EACH))
    rest = listed(counts.keys() - {good, *bad})
    if not rest:
        return good, bad, []
    evidence = Text("tables.outcome.still-running", name=name, running=rest, bad=listed(bad))
    return good, bad, [Proposed(topic="left_out", column=name, evidence=evidence)]
