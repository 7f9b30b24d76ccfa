"""The descriptions that worked. Old models, and tables that come again, take their wording from these."""

from contextlib import suppress
from pathlib import Path
from typing import Literal

import pydantic

from contest_core.datasets import Description
from contest_core.errors import UnavailableError
from contest_core.schema import Frozen
from contest_core.store.files import write

FILE = "descriptions.json"


class _Kept(Frozen):
    format: Literal[1] = 1
    descriptions: tuple[Description, ...]


def read(folder: Path) -> tuple[Description, ...]:
    """Oldest first. Without the file, each model still has the wording that it was made with."""
    try:
        return _Kept.model_validate_json((folder / FILE).read_bytes()).descriptions
    except (FileNotFoundError, pydantic.ValidationError):
        return ()


def add(folder: Path, earlier: tuple[Description, ...], latest: Description) -> tuple[Description, ...]:
    """It takes the place of one with the same structure."""
    kept = (*(about for about in earlier if about.structure != latest.structure), latest)
    if kept != earlier:
        with suppress(UnavailableError):  # a workspace that cannot be written can still be read
            write(folder / FILE, _Kept(descriptions=kept).model_dump_json(exclude_defaults=True).encode())
    return kept
