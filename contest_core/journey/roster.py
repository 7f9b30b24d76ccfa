"""The data set's rows as a list to pick an applicant from."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from contest_core.models import Outcome
from contest_core.schema import Field, Schema, Value
from contest_core.wording import Text, worded
from contest_core.workspace.deployment import Deployment


@lru_cache(maxsize=8)
def _outcomes(deployment: Deployment, threshold: float) -> NDArray[np.str_]:
    return np.array([made.outcome for made in deployment.others.deciding(threshold).decisions(deployment.dataset.rows)])


@dataclass(frozen=True)
class Roster:
    deployment: Deployment
    schema: Schema
    threshold: float

    def matching(self, search: str, approved: bool | None, with_training: bool) -> list[int]:
        """Rows in order. A search for a row's number or id finds that row whatever the filters, and puts it first."""
        dataset = self.deployment.dataset
        rows = np.arange(len(dataset.rows)) if with_training else np.sort(dataset.split[1])
        if approved is not None:
            wanted = Outcome.APPROVED if approved else Outcome.REFUSED
            rows = rows[_outcomes(self.deployment, self.threshold)[rows] == wanted]
        words = search.casefold().replace(",", "").removeprefix("row").split()
        for word in words:
            rows = rows[self._mentions(rows, word)]
        named = []
        if len(words) == 1 and words[0].isdecimal() and int(words[0]) < len(dataset.rows):
            named.append(int(words[0]))
        if words and search.strip() in dataset.ids:
            named.append(dataset.ids.index(search.strip()))
        return list(dict.fromkeys([*named, *rows.tolist()]))

    def _mentions(self, rows: np.ndarray, word: str) -> np.ndarray:
        """A level may hold the word anywhere in its label, but a number must be the word."""
        found = np.zeros(len(rows), dtype=bool)
        for name in self.deployment.dataset.about.headline:
            field = self.schema[name]
            column = self.deployment.dataset.rows[rows, self.schema.column(name)]
            for value in np.unique(column):
                text = worded(field.show(field.decode(value))).casefold().replace(",", "")
                if word in text.split() or (field.levels and word in text):
                    found |= column == value
        return found

    def line(self, row: int) -> str:
        dataset = self.deployment.dataset
        values = dataset.applicant(row).values
        fields = [self.schema[name] for name in dataset.about.headline]
        facts = [_fact(field, values[field.name]) for field in fields]
        name = Text("inquiry.row.test" if row in dataset.split[1] else "inquiry.row.training", row=row)
        if dataset.ids:
            name = Text("inquiry.row.with-id", row=name, id=dataset.id_of(row))
        outcome = Outcome(_outcomes(self.deployment, self.threshold)[row])
        return Text(f"inquiry.listed.{outcome}", row=name, facts=facts)


def _fact(field: Field, value: Value) -> str:
    """A bare number needs its label."""
    shown = worded(field.show(value))
    if field.unit or field.levels:
        return shown
    return f"{worded(field.label)} {shown}"
