"""Call a lender's function. It may ask a service, which can fail or never answer."""

import contextvars
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any

import numpy as np

from contest_core.errors import UnavailableError
from contest_core.schema import Array
from contest_core.wording import Text

#: One call may take this long, and as long again for each `_ROWS` rows.
SECONDS = 60.0
_ROWS = 100_000


class FunctionError(UnavailableError):
    """The lender's function gave no scores."""


class FunctionTimeoutError(FunctionError):
    """It gave no answer in time."""


def called(function: Callable[[Any], Any], frame: Any) -> Array:
    """The chance of the last class, for each row."""
    name = getattr(function, "__name__", type(function).__name__)
    answer = Future[Any]()

    def ask() -> None:
        try:
            answer.set_result(function(frame))
        except BaseException as error:
            answer.set_exception(error)

    # A daemon, so that a call that never returns does not keep the process from ending.
    threading.Thread(target=contextvars.copy_context().run, args=[ask], daemon=True).start()
    seconds = SECONDS * (1 + len(frame) // _ROWS)
    if not wait([answer], seconds).done:
        raise FunctionTimeoutError(Text("models.function-timed-out", name=name, seconds=seconds, rows=len(frame)))
    if error := answer.exception():
        raise FunctionError(
            Text("models.function-failed", name=name, kind=type(error).__name__, cause=cause_of(error))
        ) from error
    scores = _chances(answer.result(), len(frame))
    if scores is None:
        raise FunctionError(Text("models.function-gave-no-chances", name=name))
    return scores


def _chances(answer: Any, rows: int) -> Array | None:
    try:
        table = np.asarray(answer, float)
    except (TypeError, ValueError):
        return None
    if table.size not in (rows, 2 * rows):
        return None
    scores = table.reshape(rows, -1)[:, -1]
    return scores if ((scores >= 0) & (scores <= 1)).all() else None


def cause_of(error: BaseException) -> str:
    """One short line about whatever a lender's model raised."""
    if isinstance(error, FunctionError):
        return error.args[0]
    return f"{type(error).__name__}: {' '.join(str(error).split())[:300]}"
