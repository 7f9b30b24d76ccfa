"""Rules from a file or from plain data."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from contest_core.datasets.files import read_bytes
from contest_core.judging.rules import Rule, load_rules, read_rules
from contest_core.judging.rules.file import MAX_BYTES, from_data
from contest_core.workspace.deployment import Deployment


def rules_from(deployment: Deployment, source: Any) -> tuple[Rule, ...]:
    """Without a source, the starter rules."""
    if source is None:
        return deployment.starter_rules
    if isinstance(source, str | os.PathLike):
        return load_rules(read_bytes(Path(source), MAX_BYTES), deployment.schema)
    if isinstance(source, Mapping):
        if "kind" in source:  # a single rule
            return from_data([source], deployment.schema)
        return from_data(dict(source), deployment.schema)
    return read_rules(list(source) if isinstance(source, Iterable) else [source], deployment.schema)
