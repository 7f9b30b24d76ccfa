"""Work that may break without taking the rest with it."""

import logging
from collections.abc import Callable
from typing import TypeVar

from contest_core.errors import UnavailableError

T = TypeVar("T")
log = logging.getLogger(__name__)


def log_failure(what: str, error: Exception) -> None:
    """Log the kind of error only, since its text may hold a person's data. A damaged workspace is not passed over."""
    if isinstance(error, UnavailableError):
        raise error
    log.error("%s failed with %s", what, type(error).__name__)


def try_or_none(what: str, work: Callable[[], T]) -> T | None:
    """The result, or None if the work breaks."""
    try:
        return work()
    except Exception as error:
        log_failure(what, error)
        return None
