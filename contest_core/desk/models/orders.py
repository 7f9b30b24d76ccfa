"""The order for a new model, read from what a command, a program or a page was given."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from numbers import Integral, Number
from pathlib import Path
from typing import Any, NamedTuple

from contest_core.datasets.description import read_toml
from contest_core.datasets.files import read_bytes, read_lines
from contest_core.datasets.lines import Line
from contest_core.desk.models import policies
from contest_core.desk.models.new_scorecards import read_readings
from contest_core.errors import InputError
from contest_core.models.foreign import deciding, formats
from contest_core.models.foreign.adapters import Foreign
from contest_core.models.foreign.doubts import Stated
from contest_core.models.foreign.optbinning_cards import OptimalCard
from contest_core.models.scorecards.card import Card, CardReading
from contest_core.schema import parse_as
from contest_core.schema.policy import Policy
from contest_core.wording import Text
from contest_core.workspace.people import lines_from

MOST_RIVALS = 1000


@dataclass(frozen=True)
class Order:
    """A model to add. Without `foreign`, Contest trains one."""

    foreign: Foreign | Card | None = None
    name: str | None = None
    #: A model's own threshold takes the place of the default, and must agree with any other.
    threshold: float = deciding.DEFAULT
    #: The imported model's own label for repayment.
    good_class: str | None = None
    #: The process that the lender declares.
    process: Mapping[str, Any] | None = None
    #: A table of applications with outcomes that the model never saw.
    holdout: list[Line] | None = None
    #: The column of the past applications with the scores that the imported model must reproduce.
    #: Without it, one named points or score is taken. `NO_SCORES` prevents that.
    scores: str | None = None
    #: The points at which a scorecard starts to approve.
    cutoff: float | None = None
    #: What the lender states where its scorecard's file does not.
    card_reading: frozenset[CardReading] = frozenset()
    #: Whether the model that Contest trains is a scorecard.
    scorecard: bool = False
    policy: Policy = Policy()  # noqa: RUF009
    product: str = ""
    #: How much lower than the model's a rival's AUC may be, in a process of Contest's or a declared one.
    tolerance: float | None = None
    #: Fitted models that vote in the place of Contest's rivals.
    rivals: tuple[Foreign, ...] = ()
    #: Or else how many Contest trains.
    rival_count: int | None = None
    #: What the lender states where its model's file does not: the values of `--reading`.
    reading: tuple[str, ...] = ()
    #: Whether a model that cannot be stored is of use, because the caller's process goes on.
    may_stay_in_memory: bool = False

    @property
    def stated(self) -> Stated:
        return Stated(self.good_class, self.reading)

    @property
    def in_points(self) -> bool:
        """Whether the imported model decides by points."""
        return isinstance(self.foreign, Card) or (isinstance(self.foreign, OptimalCard) and self.cutoff is not None)


class Sent(NamedTuple):
    """A file that came without a path."""

    content: bytes
    name: str


def read_order(
    model: Any = None,
    *,
    allow_pickle: bool = False,
    good_class: object = None,
    process: Any = None,
    holdout: Any = None,
    policy: Any = None,
    rivals: Any = None,
    card_reading: str | Iterable[str] | None = None,
    reading: str | Iterable[str] | None = None,
    **plain: Any,
) -> Order:
    """Each file is a path or `Sent`. `plain` holds the other parts of an `Order`."""
    rival_count = None
    if isinstance(rivals, Number):
        rival_count = _rival_count(rivals)
        rivals = None
    if not isinstance(plain.get("scores"), str | None):
        raise InputError(Text("notebook.scores-by-name"))
    if isinstance(reading, str):
        reading = [reading]
    return Order(
        None if model is None else _model(model, allow_pickle),
        good_class=None if good_class is None else str(good_class),
        process=_process(process),
        holdout=_holdout(holdout),
        policy=_policy(policy),
        rivals=() if rivals is None else tuple(_rivals(rivals, allow_pickle)),
        card_reading=read_readings(card_reading),
        rival_count=rival_count,
        reading=tuple(map(str, reading or ())),
        **plain,
    )


def _rival_count(number: object) -> int:
    if isinstance(number, bool) or not isinstance(number, Integral) or not 1 <= int(number) <= MOST_RIVALS:
        raise InputError(Text("versions.rival-count", most=MOST_RIVALS))
    return int(number)


def _file(source: Sent | str | os.PathLike[str]) -> Sent:
    if isinstance(source, Sent):
        return source
    if not isinstance(source, str | os.PathLike):
        raise InputError(Text("notebook.not-a-path", kind=type(source).__name__))
    return Sent(read_bytes(Path(source)), Path(source).name)


def _model(model: Any, allow_pickle: bool) -> Foreign | Card:
    if isinstance(model, Foreign):
        return model
    if isinstance(model, Sent | str | os.PathLike):
        return formats.from_file(*_file(model), allow_pickle=allow_pickle)
    return formats.from_object(model)


def _process(process: Any) -> Mapping[str, Any] | None:
    if process is None or isinstance(process, Mapping):
        return process
    return read_toml(*_file(process))


def _holdout(holdout: Any) -> list[Line] | None:
    if holdout is None:
        return None
    if isinstance(holdout, Sent):
        return read_lines(*holdout)
    return lines_from(holdout)


def _policy(policy: Any) -> Policy:
    if isinstance(policy, Sent):
        return policies.read_policy(*policy)
    if isinstance(policy, Mapping):
        return parse_as(Policy, dict(policy), "policy")
    if not isinstance(policy, str | os.PathLike | None):
        raise InputError(Text("notebook.not-a-path", kind=type(policy).__name__))
    return policies.from_path(policy)


def _rivals(rivals: Any, allow_pickle: bool) -> Iterator[Any]:
    if isinstance(rivals, Mapping):
        rivals = rivals.values()
    elif not isinstance(rivals, Iterable) or hasattr(rivals, "predict") or isinstance(rivals, str):
        rivals = [rivals]
    for number, rival in enumerate(rivals, 1):
        try:
            yield _model(rival, allow_pickle)
        except InputError as error:
            raise InputError(*(Text("notebook.rival", number=number, fault=each) for each in error.problems)) from None
