"""The server's log names an error's kind and place, and never its text, which may quote a person's data."""

import logging
import traceback
from typing import Any


def _described(error: BaseException) -> str:
    frames = "".join(traceback.format_tb(error.__traceback__))
    described = f"Traceback:\n{frames}{type(error).__name__}"
    if isinstance(error, OSError) and error.strerror:
        described += f": {error.strerror}"
    cause = error.__cause__
    if cause is None and not error.__suppress_context__:
        cause = error.__context__
    if cause is None:
        return described
    return f"{_described(cause)}\nThat led to this.\n{described}"


class DiscreetRecord(logging.LogRecord):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        if self.exc_info and (error := self.exc_info[1]):
            self.exc_info = None
            self.exc_text = _described(error)


def leave_out_error_texts() -> None:
    """For every logger of the process, since Streamlit logs an error before the app hears of it."""
    logging.setLogRecordFactory(DiscreetRecord)
