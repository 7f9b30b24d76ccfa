"""Errors whose text is meant for the person who caused or met them."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Literal

from contest_core.wording import Text

_SHOWN = 25


class InputError(ValueError):
    """Bad input. Each problem is a sentence that names its cause."""

    def __init__(self, *problems: str) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(shown(self))


class DeniedError(InputError):
    """This person may not do that."""


class ConflictError(InputError):
    """Somebody else saved first."""


class UnavailableError(Exception):
    """The database is down. The call was done whole or not at all, and may work later."""


def shown(error: Exception) -> list[str]:
    hidden = len(error.args) - _SHOWN
    problems = list(error.args[:_SHOWN])
    if hidden > 0:
        problems.append(Text("common.more-problems", n=hidden))
    return problems


def unknown(
    what: Literal[
        "account", "column", "field", "key", "kind", "language", "mode", "model", "product", "table", "webhook"
    ],
    name: str,
    known: Iterable[str],
) -> InputError:
    """Refuse a name, and point to the one that was probably meant."""
    names = list(known)
    close = get_close_matches(name, names, n=1)
    hint = Text("common.meant", name=close[0]) if close else Text("common.choose", names=names)
    return InputError(Text(f"common.unknown.{what}", name=name, hint=hint))
