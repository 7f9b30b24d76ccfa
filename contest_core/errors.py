"""The error that every layer raises for input that a person can mend."""

from collections.abc import Iterable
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


def unknown(what: str, name: str, known: Iterable[str]) -> InputError:
    """Refuse a name, and point to the one that was probably meant."""
    names = list(known)
    close = get_close_matches(name, names, n=1)
    hint = f"Did you mean {close[0]!r}?" if close else f"Choose from: {', '.join(names)}."
    return InputError(f"Unknown {what} {name!r}. {hint}")
