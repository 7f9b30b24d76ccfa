"""Model versions. Each is a folder under `models` that appears whole, and whose model never changes."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from contest_core.datasets import ModelSpec
from contest_core.errors import InputError
from contest_core.schema import Frozen, parse_as
from contest_core.store.files import scratch, write
from contest_core.store.models import damaged
from contest_core.wording import Text

FILE = "version.json"


class Version(Frozen):
    format: Literal[2] = 2
    created: datetime
    spec: ModelSpec
    #: The description of the data as it was then. None is the built-in data set.
    about: dict[str, Any] | None


def names(models: Path) -> list[str]:
    return [path.parent.name for path in models.glob(f"[!.]*/{FILE}")]


def read(folder: Path) -> Version:
    try:
        data = json.loads((folder / FILE).read_bytes())
    except ValueError:
        raise damaged(folder / FILE) from None
    with suppress(LookupError, TypeError, AttributeError):  # a damaged file is named below
        if data["format"] == 1:
            _from_format_1(data)
    return parse_as(Version, data, Text("store.model", name=folder.name))


def _from_format_1(data: dict[str, Any]) -> None:
    """Its formulas go on deciding as they did."""
    data["format"] = 2
    rules = data["spec"].get("policy", {}).get("refuse", [])
    fields = (data["about"] or {}).get("fields", [])
    for entry in (*rules, *fields):
        text = entry.get("when") or entry.get("formula") or ""
        if re.search(r"(?i)\bnot\b(?!\s+in\b)", text):
            entry["two_valued"] = True
        if re.search(r"(?i)[-+*/]|round|sqrt", text):
            for field in fields:
                field["plain_floats"] = True


def new_name(models: Path, wanted: str | None, taken: list[str]) -> str:
    used = {name.lower() for name in (*taken, *(path.name for path in models.glob("*")))}
    if wanted is None:
        candidates = (f"v{number}" for number in range(1, len(used) + 2))
        return next(name for name in candidates if name not in used)
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,39}", wanted):
        raise InputError(Text("store.bad-model-name"))
    if wanted.lower() in used:
        raise InputError(Text("store.model-name-taken", name=wanted))
    return wanted


@contextmanager
def adding(folder: Path, version: Version) -> Iterator[Path]:
    """A hidden folder to fill, which becomes `folder` if the block ends well."""
    with scratch(folder.parent) as hidden:
        staged = hidden / folder.name
        staged.mkdir(parents=True)
        write(staged / FILE, version.model_dump_json(indent=2).encode())
        yield staged
        try:
            staged.rename(folder)
        except OSError:
            if not folder.exists():
                raise
            raise InputError(Text("store.model-just-added", name=folder.name)) from None
