"""A lender's policy file, held against its past applications."""

import os
from collections.abc import Iterator
from itertools import compress
from pathlib import Path

import numpy as np

from contest_core.datasets.dataset import Dataset
from contest_core.datasets.description import read_toml
from contest_core.datasets.files import read_bytes
from contest_core.errors import InputError
from contest_core.schema import Array, parse_as
from contest_core.schema.policy import MAX_BYTES, Policy
from contest_core.wording import Text


def read_policy(content: bytes, name: str) -> Policy:
    if len(content) > MAX_BYTES:
        raise InputError(Text("tables.file-too-large", name=name, megabytes=MAX_BYTES / 1e6))
    if not content.strip():  # as a failed export leaves it
        raise InputError(Text("tables.empty", name=name))
    return parse_as(Policy, read_toml(content, name), name)


def from_path(path: str | os.PathLike[str] | None) -> Policy:
    if path:
        return read_policy(read_bytes(Path(path), MAX_BYTES), Path(path).name)
    return Policy()


def check_rules(policy: Policy, dataset: Dataset) -> Iterator[str]:
    """Refuses a rule that cannot be read or refuses everyone. Says how many past loans each other one refuses."""
    for rule in policy.refuse:
        test = rule.test(dataset.schema)
        if (fired := test.of(dataset.rows) == 1).all():
            raise InputError(Text("formulas.refuses-all", name=rule.name))
        yield Text("formulas.refuses", name=rule.name, n=int(fired.sum()), rows=len(fired))
        fields = [dataset.schema.fields[column] for column in test.columns]
        blanks = np.isnan(dataset.rows[:, test.columns])
        unsettled = test.compares_a_blank(dataset.rows)
        if spared := int((blanks.any(axis=1) & unsettled & ~fired).sum()):
            to_blame = blanks.any(axis=0) & ~blanks[~unsettled].any(axis=0)
            blank = [field.name for field in compress(fields, to_blame if to_blame.any() else blanks.any(axis=0))]
            yield Text("formulas.blanks-in-rule", name=rule.name, n=spared, fields=blank)
        if coded := [field.name for field in fields if field.kept_codes]:
            yield Text("formulas.codes-in-rule", name=rule.name, fields=coded)
        if protected := [field.name for field in fields if field.protected]:
            yield Text("formulas.rule-protected", name=rule.name, fields=protected)


def check_band(policy: Policy, line: float, points: Array | None = None, *, higher_is_riskier: bool = False) -> None:
    """`line` is the threshold, or the cut-off of a scorecard that gave the past applications these `points`."""
    if not policy.refer:
        return
    start = policy.refer.start
    if points is None:
        if not 0 <= start < line:
            raise InputError(Text("formulas.band-outside", start=start, line=line))
    elif higher_is_riskier:
        if not line < start <= points.max():
            raise InputError(Text("formulas.band-outside-risk-card", start=start, high=float(points.max()), line=line))
    elif not points.min() <= start < line:
        raise InputError(Text("formulas.band-outside-card", start=start, low=float(points.min()), line=line))
