"""Applicants from a mapping, a file or a DataFrame."""

import os
import warnings
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from contest_core.datasets.applicants import People, frame_lines, read_people
from contest_core.datasets.files import read_bytes, read_lines
from contest_core.datasets.lines import Line
from contest_core.schema import read_applicant
from contest_core.schema.fields import name_key
from contest_core.wording import Text
from contest_core.workspace.deployment import Deployment


def lines_from(source: Any) -> list[Line]:
    if isinstance(source, str | os.PathLike):
        return read_lines(read_bytes(Path(source)), Path(source).name)
    import pandas as pd

    return frame_lines(pd.DataFrame(source))


def people_from(deployment: Deployment, source: Any, labels: str | None = None, skip_bad_rows: bool = False) -> People:
    if isinstance(source, Mapping):
        return People.of(deployment.schema, [read_applicant(deployment.schema, source, deployment.fields, labels)])
    people = read_people(lines_from(source), deployment.schema, deployment.fields, labels, skip_bad_rows=skip_bad_rows)
    for note in remarks(deployment, people):
        warnings.warn(note, stacklevel=3)
    return people


def remarks(deployment: Deployment, people: People, used: Collection[str] = ()) -> list[str]:
    """All that was in the table and is not in `people`, or is there against expectation."""
    about = deployment.dataset.about
    expected = {name_key(name) for name in (about.target, *about.left_out, *used)}
    ignored = [name for name in people.others if name_key(name) not in expected]
    others = [Text("tables.columns-ignored", names=ignored)] if ignored else []
    return [*people.skipped, *others, *_unexpected(deployment, people)]


def _unexpected(deployment: Deployment, people: People) -> Iterator[str]:
    """An inferred limit refuses no row. What lies beyond it may still be a slip, or a new code."""
    for field in (deployment.schema[name] for name in deployment.fields):
        column = people.rows[:, people.schema.column(field.name)]
        odd = (column < field.bounds[0]) | (column > field.bounds[1]) | (np.isnan(column) & (not field.may_be_blank))
        past = deployment.dataset.rows[:, deployment.dataset.schema.column(field.name)]
        if not field.levels and 0 < (least := np.nanmin(past, initial=np.inf)) < np.inf:
            odd |= column <= least / 10
        if field.inferred and len(found := np.flatnonzero(odd)):
            first, identifier = field.show(field.decode(column[found[0]])), people.ids[found[0]]
            yield Text("tables.unlike-the-past", name=field.name, n=len(found), first=first, id=identifier)
