"""Where each person's search may go, and the way back from a point there to a legal record."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from contest_core.explainers.counterfactual import Room
from contest_core.models.network import NetworkModel
from contest_core.schema import Array, Flags, Space


@dataclass(frozen=True, eq=False)
class Region:
    model: NetworkModel
    rows: Array
    #: For each person and field, the lowest and highest value.
    least: Array
    most: Array
    #: For each field of levels, which of them each person may have.
    levels: dict[int, Flags]

    @staticmethod
    def of(model: NetworkModel, rows: Array, rooms: Sequence[Sequence[Room]]) -> "Region":
        """A field without a room keeps its value."""
        fields = model.schema.fields
        least = rows.copy()
        most = rows.copy()
        levels = {c: np.arange(len(fields[c].levels)) == rows[:, [c]] for c in model.columns if fields[c].levels}
        for person, own in enumerate(rooms):
            for room in own:
                least[person, room.column] = room.low
                most[person, room.column] = room.high
                if room.levels is not None:
                    levels[room.column][person, room.keep(np.array(room.levels)).astype(int)] = True
        return Region(model, rows, least, most, levels)

    @staticmethod
    def free_in(model: NetworkModel, space: Space, rows: Array, columns: Sequence[int]) -> "Region":
        """These fields may take any value that training saw."""
        seen = space.seen
        fields = space.schema.fields

        def room(column: int, own: float) -> Room:
            levels = tuple(seen[column]) if fields[column].levels else None
            return Room(column, own, min(seen[column][0], own), max(seen[column][-1], own), levels)

        return Region.of(model, rows, [[room(c, row[c]) for c in columns if not np.isnan(row[c])] for row in rows])

    def only(self, people: Flags) -> "Region":
        """What has been worked out already is handed on."""
        levels = {column: allowed[people] for column, allowed in self.levels.items()}
        fewer = Region(self.model, self.rows[people], self.least[people], self.most[people], levels)
        box = tuple(ends[people] for ends in self.box)
        vars(fewer).update(vars(self) | vars(fewer), start=self.start[people], box=box, free=self.free[people])
        return fewer

    @cached_property
    def start(self) -> Array:
        return self.model.scaled(self.rows)

    @cached_property
    def fields(self) -> Array:
        """A matrix that sums the scaled inputs by field."""
        columns = [entry.column for entry in self.model.encoder.inputs]
        sums = np.zeros((self.start.shape[1], self.rows.shape[1]))
        sums[np.arange(len(columns)), columns] = 1
        return sums

    @cached_property
    def _indicators(self) -> dict[int, tuple[list[int], list[int]]]:
        """For each unordered field, its inputs and their levels."""
        found: dict[int, tuple[list[int], list[int]]] = {}
        for at, entry in enumerate(self.model.encoder.inputs):
            if entry.by_level and 1 in entry.by_level:
                places, levels = found.setdefault(entry.column, ([], []))
                places.append(at)
                levels.append(entry.by_level.index(1))
        return found

    @cached_property
    def box(self) -> tuple[Array, Array]:
        encoder = self.model.encoder
        scaling = self.model.networks.scaling
        low, high = (encoder.transform(self._with_own_levels(ends)) for ends in (self.least, self.most))
        for column, (places, levels) in self._indicators.items():
            allowed = self.levels[column][:, levels]
            free = allowed & (allowed.sum(axis=1, keepdims=True) > 1) & low[:, places].any(axis=1, keepdims=True)
            low[:, places] = np.where(free, 0, low[:, places])
            high[:, places] = np.where(free, 1, high[:, places])
        return scaling.apply(low), scaling.apply(high)

    def _with_own_levels(self, ends: Array) -> Array:
        return np.where([field.has_order for field in self.model.schema.fields], ends, self.rows)

    @cached_property
    def free(self) -> Flags:
        return self.box[1] > self.box[0]

    def along(self, direction: Array) -> Array:
        """The part of a move that is open: one level of a field gains only what the others lose."""
        direction = direction * self.free
        for places, _ in self._indicators.values():
            if (free := self.free[:, places]).any():
                mean = direction[:, places].sum(axis=1, keepdims=True) / np.maximum(1, free.sum(axis=1, keepdims=True))
                direction[:, places] -= mean * free
        return direction

    def project(self, scaled: Array) -> Array:
        """The indicators of a field may be blurred, but still sum to one."""
        scaled = np.clip(scaled, *self.box)
        width = self.box[1] - self.box[0]
        for places, _ in self._indicators.values():
            if (movable := self.free[:, places].any(axis=1)).any():
                part = np.ix_(movable, places)
                above = scaled[part] - self.box[0][part] + 1e-12 * self.free[part]
                scaled[part] = self.box[0][part] + above / above.sum(axis=1, keepdims=True) * width[part]
        return scaled

    def legal(self, scaled: Array) -> Array:
        inputs = self.model.networks.scaling.undo(scaled)
        rows = self.rows.copy()
        for at, entry in enumerate(self.model.encoder.inputs):
            column = entry.column
            moves = self.free[:, at]
            if entry.by_level is None and moves.any():
                rows[moves, column] = self._nearest_legal(column, inputs[:, at])[moves]
        for column, (places, levels) in self._indicators.items():
            moves = self.free[:, places].any(axis=1)
            rows[moves, column] = np.array(levels)[inputs[moves][:, places].argmax(axis=1)]
        return rows

    def _nearest_legal(self, column: int, values: Array) -> Array:
        if (allowed := self.levels.get(column)) is not None:
            return np.where(allowed, np.abs(np.arange(allowed.shape[1]) - values[:, None]), np.inf).argmin(axis=1) * 1.0
        rounded = np.round(values, self.model.schema.fields[column].decimals)
        return np.clip(rounded, self.least[:, column], self.most[:, column])
