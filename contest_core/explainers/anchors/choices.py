"""The conditions that the search may put on one field."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from contest_core.explainers.anchors.single_changes import own_code
from contest_core.explainers.subject import Subject
from contest_core.schema import Array, Condition, Field, Flags
from contest_core.schema.condition import Blank

BINS = 20
Bins = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class BinnedField:
    """A field cut into bins, with blanks in the last. A condition is a set of bins that holds the person's."""

    field: Field
    column: int
    #: A number's bins end at these values. Each level is its own bin.
    edges: Array
    own: int
    #: The bin of each value in the sampler's pool, and each bin's share of the pool.
    pool_bins: Bins
    shares: Array
    #: The bins that a condition may hold. A level that alone changes the person's decision is not among them.
    allowed: Flags
    #: The person's value as it stands in the record, which may be a special code.
    value: float

    @staticmethod
    def of(subject: Subject, column: int, values: Array, deciding: Sequence[float]) -> "BinnedField":
        field = subject.schema.fields[column]
        value = subject.point[column]
        pool = field.numbers(values)
        known = np.sort(pool[~np.isnan(pool)])
        if field.levels:
            edges = np.arange(len(field.levels) - 1, dtype=float)
        elif len(known):
            quantiles = known[(len(known) - 1) * np.arange(1, BINS) // BINS]
            edges = np.unique(quantiles[quantiles < known[-1]])
        else:
            edges = known

        last = len(edges) + 1

        def bins(encoded: Array) -> Bins:
            if value in field.kept_codes:  # the only condition is then that code, so all else shares a bin
                return np.where(encoded == value, last, 0)
            return np.where(np.isnan(field.numbers(encoded)), last, np.searchsorted(edges, encoded))

        own = int(bins(np.array([value]))[0])
        pool_bins = bins(values)
        shares = np.bincount(pool_bins, minlength=last + 1) / len(pool)
        allowed = np.ones(last + 1, dtype=bool)
        allowed[bins(np.array(deciding, dtype=float))] = False
        if field.kept_codes and not shares[last]:  # "or blank" would take in codes that were never tried
            allowed[last] = False
        allowed[own] = True
        return BinnedField(field, column, edges, own, pool_bins, shares, allowed, value)

    @cached_property
    def everything(self) -> Flags:
        return np.ones(len(self.shares), dtype=bool)

    def narrower(self, kept: Flags, rates: Array) -> Flags:
        """Tighter conditions, one to a row. Unordered levels go in order of their agreement `rates`."""
        place = np.arange(len(kept))
        blank = place == place[-1]
        if not self.field.has_order:
            rank = np.argsort(np.argsort(np.where(place == self.own, np.inf, rates)))
            options = rank >= place[1:, None]
        elif blank[self.own]:
            options = blank[None]
        else:
            above = place >= place[1 : self.own + 1, None]
            below = place <= place[self.own : -2, None]
            options = np.concatenate([above, below | blank, ~blank[None]])
        return self._changed(options & kept, kept)

    def wider(self, kept: Flags) -> Flags:
        """Looser conditions, one to a row: each lets in one more bin."""
        place = np.arange(len(kept))
        closed = np.flatnonzero(~kept & self.allowed & (self.shares > 0))
        if not self.field.has_order:
            return kept | (place == closed[:, None])
        inside = np.flatnonzero(kept[:-1])
        if not len(inside):
            return np.zeros((0, len(kept)), dtype=bool)
        lower = closed[closed < inside[0]][-1:]
        upper = closed[(closed > inside[-1]) & (closed < place[-1])][:1]
        spans = [(place >= low) & (place < inside[0]) for low in lower]
        spans += [(place > inside[-1]) & (place <= high) for high in upper]
        return self._changed(kept | np.array([*spans, place == place[-1]]), kept)

    def _changed(self, options: Flags, kept: Flags) -> Flags:
        options = options & self.allowed
        return options[((options != kept) @ self.shares > 0) & (options @ self.shares > 0)]

    def condition(self, kept: Flags) -> Condition:
        inside = np.flatnonzero(kept[:-1])
        if not len(inside):
            return own_code(self.field, self.value)
        blank: Blank = "also" if kept[-1] and (self.field.may_be_blank or self.field.special) else "no"
        if self.field.levels:
            return Condition(field=self.field.name, levels=tuple(self.field.codes[at] for at in inside), blank=blank)
        above = float(self.edges[inside[0] - 1]) if inside[0] else None
        at_most = float(self.edges[inside[-1]]) if inside[-1] < len(self.edges) else None
        return Condition(field=self.field.name, above=above, at_most=at_most, blank=blank)
