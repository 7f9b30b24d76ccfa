"""A figure that the lender lacked and that counted against the person, with the values that would get the loan."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from contest_core.explainers.reasons import Reason
from contest_core.explainers.subject import Subject
from contest_core.judging.evidence.enough import approving_values
from contest_core.schema import Value


@dataclass(frozen=True)
class Lack:
    field: str
    #: The first and last of each run of values that the model approves. Those of most past borrowers come first.
    approving: tuple[tuple[Value, Value], ...]


def lacks(subject: Subject, main_reasons: Iterable[Reason]) -> Iterator[Lack]:
    """For a refusal, the most harmful first."""
    names: dict[str, None] = {}
    for reason in (reason for reason in main_reasons if reason.value is None):
        names |= dict.fromkeys(subject.blanks_behind(reason.field))
    return (Lack(name, tuple(approving_values(subject, name))) for name in names)
