"""What the Python interface takes, and how it warns."""

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    import pandas as pd

FilePath: TypeAlias = str | os.PathLike[str]
Table: TypeAlias = "Sequence[Mapping[str, object]] | pd.DataFrame | FilePath"
Person: TypeAlias = "Mapping[str, object] | pd.Series"
People: TypeAlias = "Person | Table"
Rules: TypeAlias = FilePath | Mapping[str, Any] | Sequence[Mapping[str, Any]]
Process: TypeAlias = FilePath | Mapping[str, Any]


def several(given: Any) -> Sequence[Any]:
    """One value may stand for a list of it."""
    if isinstance(given, Iterable) and not isinstance(given, str):
        return list(given)
    return [given]


def warn(notes: Iterable[str], depth: int = 3) -> None:
    for note in notes:
        warnings.warn(note, stacklevel=depth)
