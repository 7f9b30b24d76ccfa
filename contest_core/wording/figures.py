"""Whether sentences leave out scores and thresholds, for a lender that does not disclose them.

An entry that names one has a twin in the context "no figures". So a sentence that was made earlier, or stored in a
case, leaves them out too.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

CONTEXT = "no figures"
_withheld: ContextVar[bool] = ContextVar("figures withheld", default=False)


def are_withheld() -> bool:
    return _withheld.get()


@contextmanager
def withheld(is_withheld: bool) -> Iterator[None]:
    """For this thread alone."""
    token = _withheld.set(is_withheld)
    try:
        yield
    finally:
        _withheld.reset(token)
