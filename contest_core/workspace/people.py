"""Applicants from a mapping, a file or a DataFrame."""

import os
import sys
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from contest_core.datasets.applicants import People, frame_lines, id_place, identifier_text
from contest_core.datasets.files import read_bytes, read_lines
from contest_core.datasets.lines import Line
from contest_core.errors import InputError
from contest_core.schema import Applicant, read_applicant
from contest_core.schema.fields import name_key
from contest_core.wording import Text
from contest_core.workspace.deployment import Deployment
from contest_core.workspace.folder import WorkspaceFolder
from contest_core.workspace.products import Groups, is_heading, read_by_product


def lines_from(source: Any) -> list[Line]:
    if isinstance(source, str | os.PathLike):
        return read_lines(read_bytes(Path(source)), Path(source).name)
    import pandas as pd

    try:
        return frame_lines(pd.DataFrame(source))
    except (TypeError, ValueError):
        raise InputError(Text("notebook.not-a-table")) from None


def as_mapping(person: Any) -> Any:
    """A row of a DataFrame is one person, and its label is their id unless they have another."""
    if "pandas" not in sys.modules or not isinstance(person, sys.modules["pandas"].Series):
        return person
    return _Row(person.astype(object).where(person.notna(), None).items(), person.name)


class _Row(dict[str, object]):
    def __init__(self, cells: Iterable[tuple[str, object]], label: object) -> None:
        super().__init__(cells)
        self.label = label


def _one(deployment: Deployment, cells: Mapping[str, object], labels: str | None) -> Applicant:
    """The id and the outcome may come along. Any other key that is no field may be a slip, and is refused."""
    schema = deployment.schema
    about = deployment.dataset.about
    names = list(cells)
    at = id_place(names, schema)
    named = None if at is None else names[at]
    spare = {name_key(name) for name in (about.target, *about.left_out, named or "")}
    entries = {name: cell for name, cell in cells.items() if schema.find(name) or name_key(name) not in spare}
    person = read_applicant(schema, entries, deployment.fields, labels)
    identifier = cells[named] if named else getattr(cells, "label", None)
    if identifier is None:
        return person
    return replace(person, id=identifier_text(identifier))


def groups_from(
    workspace: WorkspaceFolder,
    source: Any,
    model: str | None,
    product: str | None,
    labels: str | None,
    skip: bool,
    is_read: Callable[[People, str], bool] = lambda _people, _column: False,
) -> Groups:
    """The people, with the model that decides them. `is_read` tells the other columns that the caller reads."""
    if isinstance(source := as_mapping(source), Mapping):
        deployment = workspace.chosen(model, product)
        return [(deployment, People.of(deployment.schema, [_one(deployment, source, labels)]))]
    groups = read_by_product(workspace, lines_from(source), model, product, labels, skip)
    first = groups[0][1]
    used = [name for name in first.others if (workspace.products and is_heading(name)) or is_read(first, name)]
    for note in dict.fromkeys(note for group in groups for note in remarks(*group, used)):
        warnings.warn(note, stacklevel=3)
    return groups


def in_order(groups: Groups) -> list[int]:
    """For each row of the table, its place among the groups' people."""
    lines = [line for _, people in groups for line in people.lines or range(len(people))]
    return sorted(range(len(lines)), key=lines.__getitem__)


def index_of(source: Any, groups: Sequence[People]) -> Any:
    """For results in the table's order: the labels of a DataFrame's rows, less the skipped ones, or else numbers."""
    import pandas as pd

    if isinstance(source, pd.DataFrame):
        return source.index[sorted(line - 1 for people in groups for line in people.lines)]
    if isinstance(source, pd.Series) and source.name is not None:
        return pd.Index([source.name])
    return pd.RangeIndex(sum(map(len, groups)))


def remarks(deployment: Deployment, people: People, used: Collection[str] = ()) -> list[str]:
    """All that was in the table and is not in `people`, or is there against expectation."""
    about = deployment.dataset.about
    expected = {name_key(name) for name in (about.target, *about.left_out, *used)}
    ignored = [name for name in people.others if name_key(name) not in expected]
    notes = list(people.skipped)
    if ignored:
        notes.append(Text("tables.columns-ignored", names=ignored))
    return [*notes, *_unexpected(deployment, people)]


def _unexpected(deployment: Deployment, people: People) -> Iterator[str]:
    """An inferred limit refuses no row. What lies beyond it may still be a slip, or a new code."""
    for field in (deployment.schema[name] for name in deployment.fields):
        given = people.rows[:, people.schema.column(field.name)]
        column = field.numbers(given)
        odd = (column < field.bounds[0]) | (column > field.bounds[1]) | (np.isnan(given) & (not field.may_be_blank))
        past = field.numbers(deployment.dataset.rows[:, deployment.dataset.schema.column(field.name)])
        if not field.levels and 0 < (least := np.nanmin(past, initial=np.inf)) < np.inf:
            odd |= column <= least / 10
        if field.special:  # as a code that nobody has listed would be
            odd |= column > 2 * np.nanmax(past, initial=0)
        if field.inferred and len(found := np.flatnonzero(odd)):
            first = field.show(field.decode(column[found[0]]))
            identifier = people.ids[found[0]]
            yield Text("tables.unlike-the-past", name=field.name, n=len(found), first=first, id=identifier)
