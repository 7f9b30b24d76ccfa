"""Read the order for a new model from what a command, a program or a page was given."""

import os
from collections.abc import Iterable, Iterator, Mapping
from numbers import Integral, Number
from pathlib import Path
from typing import Any, NamedTuple

from contest_core.datasets.description import read_toml
from contest_core.datasets.files import read_bytes, read_lines
from contest_core.datasets.lines import Line
from contest_core.desk.models import policies
from contest_core.desk.models.new_models import Order
from contest_core.desk.models.new_scorecards import read_readings
from contest_core.errors import InputError
from contest_core.models.foreign import formats
from contest_core.models.foreign.adapters import Foreign
from contest_core.models.scorecards.card import Card
from contest_core.schema.policy import Policy
from contest_core.wording import Text
from contest_core.workspace.people import lines_from

MOST_RIVALS = 1000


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
