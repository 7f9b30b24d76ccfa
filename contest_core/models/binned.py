"""A model that gets some numbers through bins and others as they are. It is plain data, but no search reads it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from contest_core.models.encoder import Encoder
from contest_core.models.flat import FlatModels
from contest_core.models.lookups import Bins, Lookup
from contest_core.schema import Array, Schema


@dataclass(frozen=True, eq=False)
class BinnedModel:
    schema: Schema
    encoder: Encoder
    flat: FlatModels
    #: By position, the inputs that are looked up.
    binned: Mapping[int, Lookup]

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint_of(self.schema, self.encoder, self.arrays())

    @property
    def columns(self) -> tuple[int, ...]:
        return self.encoder.columns

    def score(self, rows: Array) -> Array:
        inputs = self.encoder.transform(rows)
        for at, lookup in self.binned.items():
            inputs[:, at] = lookup.of(rows)
        return self.flat.score(inputs)[0]

    def arrays(self) -> dict[str, Any]:
        arrays = self.flat.arrays() | {"binned": np.array(list(self.binned))}
        for at, lookup in self.binned.items():
            arrays |= {f"cuts_{at}": lookup.axes[0].cuts, f"values_{at}": lookup.values}
        return arrays

    @staticmethod
    def read(schema: Schema, encoder: Encoder, arrays: Mapping[str, Any]) -> "BinnedModel":
        rest = dict(arrays)
        binned = {}
        for at in rest.pop("binned").tolist():
            bins = Bins(encoder.inputs[at].column, rest.pop(f"cuts_{at}"))
            binned[at] = Lookup((bins,), rest.pop(f"values_{at}"))
        return BinnedModel(schema, encoder, FlatModels(**rest), binned)


def fingerprint_of(schema: Schema, encoder: Encoder, arrays: Mapping[str, Any]) -> str:
    digest = hashlib.sha256()
    for entry in encoder.inputs:
        source = schema.fields[entry.column]
        digest.update(repr((source.name, source.codes, entry.by_level, entry.if_blank, entry.codes)).encode())
    for array in arrays.values():
        digest.update(array.tobytes())
    return digest.hexdigest()[:16]
