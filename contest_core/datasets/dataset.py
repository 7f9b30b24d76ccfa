"""A data set is a folder: `dataset.toml` describes it, `rows.csv` holds past applications by code."""

import csv
import tomllib
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from contest_core.errors import InputError
from contest_core.schema import Applicant, Array, Field, Flags, Frozen, Schema, Space, parse_as


class ModelSpec(Frozen):
    """A model that the data set declares, and so the process that its rivals come from."""

    summary: str = ""
    #: Fields that no model of this process is shown.
    without: tuple[str, ...] = ()
    #: Fields that the model is not shown, but an applicant may offer.
    evidence: tuple[str, ...] = ()
    #: The family of the deployed model, where the process has several.
    family: Literal["forest", "boosting", "logistic"] = "forest"
    #: The settings of one decision tree. Without them, the process mixes three model families.
    tree: dict[str, int] | None = None
    #: Encode levels by the alphabetical order of their labels in this code table.
    alphabetical: str | None = None


class Description(Frozen):
    title: str
    credit: str = ""
    caveat: str = ""
    target: str
    good: str
    table: str = "default"
    #: The fields that sum a person up in a list.
    headline: tuple[str, ...] = ()
    default_model: str
    models: dict[str, ModelSpec]
    rules: tuple[dict[str, Any], ...] = ()
    fields: tuple[Field, ...]


@dataclass(frozen=True, eq=False)
class Dataset:
    about: Description
    schema: Schema
    rows: Array
    repaid: Flags

    @cached_property
    def split(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Row numbers of the training and the test rows."""
        from sklearn.model_selection import train_test_split

        numbers = np.arange(len(self.rows))
        train, test = train_test_split(numbers, test_size=0.2, stratify=self.repaid, random_state=42)
        return train, test

    def space(self, numbers: NDArray[np.intp]) -> Space:
        return Space(self.schema, self.rows[numbers], self.repaid[numbers])

    def applicant(self, row: int) -> Applicant:
        if not 0 <= row < len(self.rows):
            raise InputError(f"There is no row {row}. Rows run from 0 to {len(self.rows) - 1}.")
        return Applicant(self.schema.decode(self.rows[row]), str(row))


def load_dataset(folder: Path) -> Dataset:
    about = parse_as(Description, tomllib.loads((folder / "dataset.toml").read_text("utf-8")), "dataset.toml")
    schema = Schema(fields=about.fields, table=about.table)
    with (folder / "rows.csv").open(encoding="utf-8", newline="") as file:
        records = list(csv.DictReader(file))
    rows = np.array([schema.encode({name: cell or None for name, cell in record.items()}) for record in records])
    return Dataset(about, schema, rows, np.array([record[about.target] == about.good for record in records]))


@cache
def built_in() -> Dataset:
    return load_dataset(Path(__file__).with_name("german_credit"))
