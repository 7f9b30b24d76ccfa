"""A data set: its description, and past applications with how they ended."""

import csv
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from contest_core.datasets.confirmation import confirmed
from contest_core.datasets.description import Description, parse_description, read_toml
from contest_core.datasets.inference import levels_of
from contest_core.datasets.relating import relations_in
from contest_core.errors import InputError, unknown
from contest_core.schema import Applicant, Array, Field, Flags, Schema, Space
from contest_core.schema.cells import Spelling, read_cell
from contest_core.schema.fields import Unscored
from contest_core.schema.relations import Relation
from contest_core.wording import Text

Rows = NDArray[np.intp]


class Holdout(NamedTuple):
    rows: Array
    repaid: Flags
    ids: NDArray[np.str_]


@dataclass(frozen=True, eq=False)
class Dataset:
    about: Description
    schema: Schema
    rows: Array
    repaid: Flags
    #: Row numbers of the training and the test rows, each in random order.
    split: tuple[Rows, Rows]
    #: The lender's own ids, if it has any.
    ids: Sequence[str] = ()
    #: Set where the lender has named the test rows.
    holdout: Holdout | None = None

    @property
    def is_built_in(self) -> bool:
        return self.about is built_in().about

    @cached_property
    def relations(self) -> tuple[Relation, ...]:
        """Those that the training rows show, struck ones too."""
        return relations_in(self.schema, self.rows[self.split[0]])

    def applied_relations(self) -> tuple[Relation, ...]:
        return tuple(relation for relation in self.relations if relation.key not in self.about.struck)

    def space(self, numbers: Rows) -> Space:
        return Space(self.schema, self.rows[numbers], self.repaid[numbers])

    def taking_blanks(self, names: Collection[str]) -> "Dataset":
        """For a model that can score a blank only in these of the fields that never had one."""

        def limited(field: Field) -> Field:
            if field.name in names:
                return field
            return field.model_copy(update={"inferred": tuple(limit for limit in field.inferred if limit != "filled")})

        fields = tuple(map(limited, self.schema.fields))
        schema = Schema(fields=fields, table=self.schema.table, identifier=self.schema.identifier)
        if fields == self.schema.fields:
            return self
        return replace(self, schema=schema)

    def without(self, unscored: Mapping[str, Unscored]) -> "Dataset":
        """For a model that cannot score these values of some fields."""
        if not unscored:
            return self
        fields = list(self.schema.fields)
        for name, values in unscored.items():
            fields[self.schema.column(name)] = self.schema[name].without(values)
        schema = Schema(fields=tuple(fields), table=self.schema.table, identifier=self.schema.identifier)
        return replace(self, schema=schema)

    def id_of(self, row: int) -> str:
        if self.ids and self.ids[row]:
            return self.ids[row]
        return str(row)

    def applicant(self, row: int) -> Applicant:
        if not 0 <= row < len(self.rows):
            raise InputError(Text("tables.no-such-row", row=row, last=len(self.rows) - 1))
        return Applicant(self.schema.decode(self.rows[row]), self.id_of(row), row)


def draw_split(repaid: Flags) -> str:
    """The content of a `.split` file. It is stored, so that no library's new version can move a row."""
    from sklearn.model_selection import train_test_split

    parts = train_test_split(np.arange(len(repaid)), test_size=0.2, stratify=repaid, random_state=42)
    return "".join(" ".join(map(str, part)) + "\n" for part in parts)


def stored_columns(path: Path) -> dict[str, list[str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return {name: cells for name, *cells in zip(*csv.reader(file), strict=True)}


def load_dataset(data: dict[str, Any], folder: Path) -> Dataset:
    """`data` is a description, perhaps edited by hand, whose rows are in `folder`."""
    path = folder / Path(str(data.get("rows", "rows.csv"))).name
    try:
        columns = stored_columns(path)
        train, test = (np.array(line.split(), np.intp) for line in path.with_suffix(".split").read_text().splitlines())
    except (OSError, ValueError):
        raise InputError(Text("tables.rows-damaged", path=str(path))) from None
    if isinstance(fields := data.get("fields"), list | tuple):
        data = data | {"fields": [_completed(entry, columns) for entry in fields]}
    about = parse_description(data)
    for name in (about.target, *filter(None, [about.identifier]), *(f.name for f in about.fields if not f.formula)):
        if name not in columns:
            raise unknown("column", name, columns)
    if {about.good, about.bad} != set(columns[about.target]):
        raise InputError(Text("tables.outcome.others", outcomes=sorted(set(columns[about.target]))))
    repaid = np.array(columns[about.target]) == about.good
    rows = np.zeros((len(repaid), len(about.fields)))
    for at, field in enumerate(about.fields):
        if not field.formula:
            rows[:, at] = _encoded(field, columns[field.name])
    schema = Schema(fields=about.fields, table=about.table, identifier=about.identifier)
    return Dataset(about, schema, schema.derived(rows), repaid, (train, test), columns.get(about.identifier, ()))


def _completed(entry: Any, columns: dict[str, list[str]]) -> Any:
    """Changing `kind` alone is enough: levels then come from the rows, or go."""
    if not isinstance(entry, dict):
        return entry
    if entry.get("kind") == "number":
        return entry | {"levels": ()}
    if entry.get("levels") or not (cells := columns.get(str(entry.get("name")))):
        return entry
    return entry | {
        "levels": levels_of(entry["name"], set(cells) - {""}),
        "unknown_code": None,
        "special": (),
        "unit": "",
    }


def _encoded(field: Field, cells: list[str]) -> Array:
    spelling = Spelling(("",), ".")
    codes = set(field.codes)
    values = {}
    for cell in dict.fromkeys(cells):
        try:
            value = cell if cell in codes else read_cell(field, _typed(field, cell), spelling, on_record=True)
            values[cell] = field.encode(value)
            if value is None and not field.takes_blank:
                raise InputError(Text("tables.blank-not-allowed", field=field.name))
        except InputError as error:
            raise InputError(Text("tables.description-misfit", row=cells.index(cell), faults=error.problems)) from None
    return np.array([values[cell] for cell in cells])


def _typed(field: Field, cell: str) -> str | float:
    try:
        return cell if field.levels else float(cell)
    except ValueError:
        return cell


@cache
def built_in() -> Dataset:
    folder = Path(__file__).with_name("german_credit")
    dataset = load_dataset(read_toml((folder / "dataset.toml").read_bytes(), "dataset.toml"), folder)
    about = confirmed(dataset.about)
    return replace(dataset, about=about, schema=Schema(fields=about.fields, table=about.table))
