"""An assessment, as a program or a notebook gets it."""

import copy
import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, overload

from contest_core.drawing.text_report import report
from contest_core.errors import InputError
from contest_core.inquiry.account import Account
from contest_core.inquiry.assessment import DecisionData, FindingData, VerdictData, assessment
from contest_core.inquiry.board import Board
from contest_core.judging.grounds.inquiry import Inquiry
from contest_core.wording import Text, languages, worded

if TYPE_CHECKING:
    import pandas as pd
    import plotly.graph_objects as go


class Assessment(Mapping[str, Any]):
    """One applicant's assessment. It reads like the JSON of `contest assess`, and prints as its report."""

    def __init__(self, inquiry: Inquiry, language: str | None = None) -> None:
        self._language = language or languages.current()
        self._question: Inquiry | None = replace(inquiry)  # without its samples, which can be drawn again
        with languages.using(self._language):
            account = Account(inquiry)
            self._data = worded(assessment(account))
            self._report = report(account, self._data["failed"])

    @overload
    def __getitem__(self, key: Literal["decision"]) -> DecisionData: ...
    @overload
    def __getitem__(self, key: Literal["verdict"]) -> VerdictData: ...
    @overload
    def __getitem__(self, key: Literal["findings"]) -> list[FindingData]: ...
    @overload
    def __getitem__(self, key: str) -> Any: ...
    def __getitem__(self, key: str) -> Any:
        return self._data[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._data)

    def __len__(self) -> int:
        return len(self._data)

    def __str__(self) -> str:
        return self._report

    def __repr__(self) -> str:
        return f"<Assessment of {self['id']!r}: {self['verdict']['level']}>"

    def __getstate__(self) -> dict[str, object]:
        """A pickle holds the results, and none of the lender's models or data."""
        return vars(self) | {"_question": None}

    @property
    def _inquiry(self) -> Inquiry:
        if self._question is None:
            raise InputError(Text("notebook.only-a-copy"))
        return self._question

    def to_dict(self) -> dict[str, Any]:
        return copy.deepcopy(self._data)

    def figure(self, name: str) -> "go.Figure":
        """`reasons`, `counterfactuals`, `lime`, `anchor` or `vote`."""
        import plotly.graph_objects as go

        from contest_core.drawing import parts
        from contest_core.drawing.charts.base import in_words

        if name not in parts.FIGURES:
            raise InputError(Text("notebook.no-such-part", name=name, names=list(parts.FIGURES)))
        with languages.using(self._language):
            return go.Figure(in_words(parts.FIGURES[name](self._inquiry)))

    def table(self, name: str) -> "pd.DataFrame":
        """`reasons`, `counterfactuals`, `lime`, `rivals` or `findings`."""
        import pandas as pd

        from contest_core.drawing import parts

        if name not in parts.TABLES:
            raise InputError(Text("notebook.no-such-part", name=name, names=list(parts.TABLES)))
        if name in self["failed"]:
            raise InputError(Text("shell.panel-failed"))
        columns, rows = parts.TABLES[name]
        return pd.DataFrame(rows(self._inquiry, self.to_dict()), columns=list(columns))

    def to_html(self, path: str | os.PathLike[str] | None = None) -> str | None:
        """The dashboard as one page that needs no network. It is written to `path`, or else given as text."""
        from contest_core.drawing import page

        with languages.using(self._language):
            html = str(page.page(Board(Account(self._inquiry), {})))
        if path is None:
            return html
        try:
            Path(path).write_text(html, "utf-8")
        except OSError as error:
            raise InputError(Text("audit.cannot-write", file=path, cause=error.strerror)) from None
        return None

    def _repr_html_(self) -> str | None:
        from contest_core.drawing import page

        if self._question is None:
            return None
        with languages.using(self._language):
            return str(page.fragment(Board(Account(self._inquiry), {})))
