"""A model held as plain data, whose inside the exact searches can read."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property

from contest_core.models.decision import Points
from contest_core.models.encoder import Encoder
from contest_core.models.flat import FlatModels
from contest_core.models.leaf_table import LeafTable, build_table
from contest_core.models.sweeping import Sweep, build_sweep
from contest_core.schema import Array, Schema

# Below this many rows, walking the trees is quicker than building their index.
_FEW_ROWS = 256


@dataclass(frozen=True, eq=False)
class CompiledModel:
    schema: Schema
    encoder: Encoder
    flat: FlatModels
    #: Set for a model that scores a few batches and is then dropped, which does not repay building an index.
    passing: bool = False
    points: Points | None = None
    _boundaries: dict[float, float] = field(default_factory=dict, repr=False)

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256()
        for entry in self.encoder.inputs:
            source = self.schema.fields[entry.column]
            digest.update(repr((source.name, source.codes, entry.by_level, entry.if_blank)).encode())
            if entry.codes:
                digest.update(repr(entry.codes).encode())
        for array in self.flat.arrays().values():
            digest.update(array.tobytes())
        return digest.hexdigest()[:16]

    @cached_property
    def columns(self) -> tuple[int, ...]:
        return self.encoder.columns

    @property
    def trees(self) -> int:
        return len(self.flat.root)

    @cached_property
    def table(self) -> LeafTable | None:
        if self.trees:
            return build_table(self.flat, self.encoder, self.schema)
        return None

    @cached_property
    def mirrored_table(self) -> LeafTable | None:
        """The index with leaves negated, which bounds scores from below."""
        if self.trees:
            return build_table(self.flat, self.encoder, self.schema, -1.0)
        return None

    @cached_property
    def sweep(self) -> Sweep | None:
        if self.trees:
            return build_sweep(self.flat, self.encoder, self.schema)
        return None

    def score(self, rows: Array) -> Array:
        if ((len(rows) > _FEW_ROWS and not self.passing) or "sweep" in vars(self)) and self.sweep:
            return self.sweep.score(rows)
        return self.flat.score(self.encoder.transform(rows))[0]

    def boundary(self, threshold: float) -> float:
        """The largest sum of leaves, or log-odds, that is still rejected."""
        if threshold not in self._boundaries:
            self._boundaries[threshold] = self._bisect(threshold)
        return self._boundaries[threshold]

    def _bisect(self, threshold: float) -> float:
        from contest_core.models.kernels import link

        divisor = self.flat.divisor[0]
        logistic = self.flat.logistic[0]
        low = -1e6
        high = 1e6
        while low < (middle := (low + high) / 2) < high:
            if link(middle, divisor, logistic) > threshold:
                high = middle
            else:
                low = middle
        return low
