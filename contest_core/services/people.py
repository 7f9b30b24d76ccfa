"""Applicants from a mapping, a file or a DataFrame."""

import os
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from contest_core.datasets.applicants import frame_lines, read_people
from contest_core.datasets.files import read_bytes, read_lines
from contest_core.schema import Applicant, read_applicant
from contest_core.services.deployment import Deployment


def people_from(deployment: Deployment, source: Any, labels: str | None = None) -> list[Applicant]:
    if isinstance(source, Mapping):
        return [read_applicant(deployment.schema, source, deployment.fields, labels)]
    if isinstance(source, str | os.PathLike):
        lines = read_lines(read_bytes(Path(source)), Path(source).name)
    else:
        import pandas as pd

        lines = frame_lines(pd.DataFrame(source))
    people = read_people(lines, deployment.schema, deployment.fields, labels)
    if ignored := [name for name in people.ignored if name.casefold() != deployment.dataset.about.target.casefold()]:
        warnings.warn(f"Ignored columns that are no known field: {', '.join(map(repr, ignored))}.", stacklevel=3)
    return people.applicants
