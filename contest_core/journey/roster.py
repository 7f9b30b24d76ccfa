"""The data set's rows as a list to pick an applicant from."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from contest_core.schema import Schema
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
            rows = rows[_outcomes(self.deployment, self.threshold)[rows] == ("approved" if approved else "refused")]
        words = search.casefold().replace(",", "").removeprefix("row").split()
        for word in words:
            rows = rows[self._mentions(rows, word)]
        number = int(words[0]) if len(words) == 1 and words[0].isdecimal() else len(dataset.rows)
        named = [dataset.ids.index(search.strip())] if search.strip() and search.strip() in dataset.ids else []
        return list(dict.fromkeys([*([number] if number < len(dataset.rows) else []), *named, *rows.tolist()]))

    def _mentions(self, rows: np.ndarray, word: str) -> np.ndarray:
        found = np.zeros(len(rows), dtype=bool)
        for name in self.deployment.dataset.about.headline:
            field = self.schema[name]
            column = self.deployment.dataset.rows[rows, self.schema.column(name)]
            texts = {
                value: worded(field.show(field.decode(value))).casefold().replace(",", "")
                for value in np.unique(column)
            }
            found |= np.isin(
                column, [v for v, text in texts.items() if word in (text if field.levels else text.split())]
            )
        return found

    def line(self, row: int) -> str:
        dataset = self.deployment.dataset
        values = dataset.applicant(row).values
        fields = [self.schema[name] for name in dataset.about.headline]
        facts = [("" if f.unit or f.levels else f"{worded(f.label)} ") + worded(f.show(values[f.name])) for f in fields]
        name = Text("inquiry.row.test" if row in dataset.split[1] else "inquiry.row.training", row=row)
        if dataset.ids:
            name = Text("inquiry.row.with-id", row=name, id=dataset.id_of(row))
        return Text(f"inquiry.listed.{_outcomes(self.deployment, self.threshold)[row]}", row=name, facts=facts)
