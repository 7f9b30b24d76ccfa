"""What a search may change: the user's limits, and the room that they leave each field."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from contest_core.errors import InputError
from contest_core.explainers.subject import Subject
from contest_core.schema import Array, Field, Frozen, Value, read_values
from contest_core.wording import Text


class Limit(Frozen):
    locked: bool = False
    #: A number, or an ordered field's level. A present value outside the range has to move into it.
    minimum: Value = None
    maximum: Value = None
    direction: Literal["up", "down"] | None = None


_FREE = Limit()


@dataclass(frozen=True)
class Room:
    """The encoded values that one field may take."""

    column: int
    #: NaN for a special code too.
    own: float
    low: float
    high: float
    #: For a field of levels, the ones that training saw and nothing else rules out.
    levels: tuple[float, ...] | None
    #: The special codes, and 0 for a divisor. Nothing is changed to these.
    barred: tuple[float, ...] = ()
    #: Where `own` is outside the person's range: the nearest value inside it. Every result must go at least so far.
    wished: float | None = None

    def within(self, low: float = -np.inf, high: float = np.inf) -> "Room":
        return replace(self, low=max(self.low, low), high=min(self.high, high))

    def towards(self, direction: str | None) -> "Room":
        if np.isnan(self.own) or direction not in ("up", "down"):
            return self
        start = self.own if self.wished is None else self.wished
        if direction == "up":
            return self.within(low=start)
        return self.within(high=start)

    def closed(self) -> "list[Room]":
        """What is left of it when its field may not change: only the move that the person asked for."""
        if self.wished is None:
            return []
        return [self.within(self.wished, self.wished)]

    def allows(self, value: float) -> bool:
        return bool(self.low <= value <= self.high and (self.levels is None or value in self.levels))

    def keep(self, values: Array) -> Array:
        """Those of `values` that are allowed and are a change."""
        kept = values[(values >= self.low) & (values <= self.high) & (values != self.own)]
        if self.barred:
            return kept[~np.isin(kept, self.barred)]
        return kept

    def values(self, field: Field, most: int) -> Array:
        """The allowed changes; a number's are thinned to about `most`."""
        return self.keep(field.grid(self.low, self.high, most) if self.levels is None else np.array(self.levels))


def rooms_within(subject: Subject, limits: Mapping[str, Limit]) -> list[Room]:
    """The room of each field that a search may change and the limits leave free.

    A locked field that follows others, or time, keeps a room without width. That holds back whatever would move it.
    """
    by_column = {subject.schema.column(subject.schema.stated(name).name): limit for name, limit in limits.items()}
    rooms = []
    for column, field in enumerate(subject.schema.fields):
        limit = by_column.get(column, _FREE)
        own = subject.numbers[column]
        room = _limited(subject, whole_room(subject, column), limit)
        if column not in subject.movable:
            continue
        if not limit.locked:
            rooms.append(room)
        elif column in subject.ties.follows or (field.runs_with_time and not np.isnan(own)):
            rooms.append(room.within(own, own))
    return rooms


def whole_room(subject: Subject, column: int) -> Room:
    """Without any limit of the person's."""
    field = subject.schema.fields[column]
    levels = tuple(subject.space.seen[column].tolist()) if field.levels else None
    own = subject.numbers[column]
    low, high = field.bounds
    barred = (*field.special_codes, *field.kept_codes)
    if column in subject.model.divisors:
        barred = (*barred, 0.0)
    return Room(column, own, min(low, own), max(high, own), levels, barred)  # a record may lie beyond inferred bounds


def _limited(subject: Subject, room: Room, limit: Limit) -> Room:
    field = subject.schema.fields[room.column]
    if limit.minimum is None and limit.maximum is None and limit.direction is None:
        return room
    if limit.locked:
        raise InputError(Text("explainers.locked-and-limited", field=field.name))
    if not field.has_order:
        raise InputError(Text("explainers.no-order", field=field.name))

    def encoded(end: Value, default: float) -> float:
        if end is None:
            return default
        return field.encode(read_values(subject.schema, {field.name: end})[field.name])

    low = encoded(limit.minimum, room.low)
    high = encoded(limit.maximum, room.high)
    if low > high:
        raise InputError(Text("explainers.range-reversed", field=field.name))
    room = room.within(low, high)
    if room.own < low or room.own > high:
        room = replace(room, wished=_nearest_inside(room, field))
    return room.towards(limit.direction)


def _nearest_inside(room: Room, field: Field) -> float:
    if room.levels is None:
        edge = field.ceil(room.low) if room.own < room.low else field.floor(room.high)
        reach = field.step * len(room.barred)
        values = room.keep(field.grid(edge - reach, edge + reach, 2 * len(room.barred) + 2))
    else:
        values = room.values(field, 0)
    if not len(values):
        raise InputError(Text("explainers.range-empty", field=field.name))
    return float(values[np.abs(values - room.own).argmin()])
