"""Errors whose text is meant for the person who caused or met them."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches

_SHOWN = 25


class InputError(ValueError):
    """Bad input. Each problem is a sentence that names its cause."""

    def __init__(self, *problems: str) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        hidden = len(self.problems) - _SHOWN
        return "\n".join([*self.problems[:_SHOWN], *([f"... and {hidden} more."] if hidden > 0 else [])])


class DeniedError(InputError):
    """This person may not do that."""


class ConflictError(InputError):
    """Somebody else saved first."""


class UnavailableError(Exception):
    """The database is down. The call was done whole or not at all, and may work later."""


def unknown(what: str, name: str, known: Iterable[str]) -> InputError:
    """Refuse a name, and point to the one that was probably meant."""
    names = list(known)
    close = get_close_matches(name, names, n=1)
    hint = f"Did you mean {close[0]!r}?" if close else f"Choose from: {', '.join(names)}."
    return InputError(f"Unknown {what} {name!r}. {hint}")


class Problem(str):
    """A problem that starts with a name in the code, which a page gives in `words`."""

    words: str


def in_words(error: Exception, labels: Mapping[str, str]) -> list[str]:
    """The problems as a page shows them. Each starts with its place, where a field's name gives way to its label."""

    def worded(problem: str) -> str:
        *places, fault = (problem.words if isinstance(problem, Problem) else problem).split(": ")
        return ": ".join([*(labels.get(place, place) for place in places), fault])

    return str(InputError(*map(worded, error.problems)) if isinstance(error, InputError) else error).splitlines()
