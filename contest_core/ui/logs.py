"""The server's log names an error's kind and place, and never its text, which may quote a person's data."""

import logging
import traceback
from typing import Any


def _described(error: BaseException) -> str:
    cause = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    reason = f": {error.strerror}" if isinstance(error, OSError) and error.strerror else ""
    own = f"Traceback:\n{''.join(traceback.format_tb(error.__traceback__))}{type(error).__name__}{reason}"
    return f"{_described(cause)}\nThat led to this.\n{own}" if cause else own


class DiscreetRecord(logging.LogRecord):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        if self.exc_info and (error := self.exc_info[1]):
            self.exc_info = None
            self.exc_text = _described(error)


def leave_out_error_texts() -> None:
    """For every logger of the process, since Streamlit logs an error before the app hears of it."""
    logging.setLogRecordFactory(DiscreetRecord)
