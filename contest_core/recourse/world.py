"""What the lab works on: past applications, the fields that a model sees, and what a person may change."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from contest_core.errors import InputError
from contest_core.explainers.counterfactual import Limit, Room, rooms_within
from contest_core.explainers.subject import Subject
from contest_core.judging.rules import Rule
from contest_core.judging.rules.kinds import feasible_rooms
from contest_core.schema import Field, Schema, Space, Value, read_values
from contest_core.wording import Text

#: Larger data is sampled down to this, so that a run takes seconds.
MOST_TRAINING = 2000
MOST_HELD_OUT = 1000


@dataclass(frozen=True, eq=False)
class Split:
    training: Space
    #: For the conformal sets.
    calibration: Space
    test: Space


@dataclass(frozen=True, eq=False)
class World:
    data: Space
    fields: tuple[str, ...]
    threshold: float = 0.5
    rules: tuple[Rule, ...] = ()
    limits: Mapping[str, Limit] = field(default_factory=dict)

    @property
    def columns(self) -> list[int]:
        return [self.data.schema.column(name) for name in self.fields]

    def split(self, seed: int) -> Split:
        """Three fifths, a tenth and the rest, with as many defaults in each as the whole has."""
        from sklearn.model_selection import train_test_split

        rows = np.arange(len(self.data.rows))
        repaid = self.data.repaid
        training, rest = train_test_split(rows, train_size=0.6, stratify=repaid, random_state=seed)
        calibration, test = train_test_split(rest, train_size=0.25, stratify=repaid[rest], random_state=seed)
        parts = training[:MOST_TRAINING], calibration[:MOST_HELD_OUT], test[:MOST_HELD_OUT]
        return Split(*(Space(self.data.schema, self.data.rows[part], repaid[part]) for part in parts))

    def locking(self, name: str) -> "World":
        return replace(self, limits={**self.limits, self.data.schema[name].name: Limit(locked=True)})

    @property
    def lockable(self) -> list[str]:
        """A derived field follows those that it is worked out from, so it cannot be held still."""
        return [name for name in self.fields if not self.data.schema[name].formula]

    @property
    def changeable(self) -> list[str]:
        locked = [self.data.schema[name].name for name, limit in self.limits.items() if limit.locked]
        fields = (self.data.schema[name] for name in self.lockable)
        return [field.name for field in fields if field.change and field.should_matter and field.name not in locked]

    def require_something_to_change(self) -> None:
        if not self.changeable:
            raise InputError(Text("lab.nothing-to-change"))

    def rooms(self, subject: Subject) -> list[Room]:
        """What the product's own advice may change. Numbers also stay within what training saw."""
        limits = {name: _reaching(subject, name, limit) for name, limit in self.limits.items()}
        rooms = feasible_rooms(subject, rooms_within(subject, limits), self.rules)
        seen = subject.space.seen
        return [
            room.within(min(seen[room.column][0], room.own), max(seen[room.column][-1], room.own)) for room in rooms
        ]


def _reaching(subject: Subject, name: str, limit: Limit) -> Limit:
    """One range serves many people here, so it is stretched to anyone who stands outside it."""
    field = subject.schema[name]
    own = subject.point[subject.schema.column(name)]

    def number(end: Value) -> float:
        if end is None:
            return np.nan
        return field.encode(read_values(subject.schema, {name: end})[field.name])

    low = number(limit.minimum)
    high = number(limit.maximum)
    outside = {} if low > high else {"minimum": own < low, "maximum": own > high}
    return limit.model_copy(update={end: field.decode(own) for end, beyond in outside.items() if beyond})


def toy() -> World:
    """Two overlapping clouds of made-up people."""
    rng = np.random.default_rng(0)
    repaid = np.arange(1000) % 2 == 0
    rows = np.where(repaid[:, None], [6.5, 6.5], [3.5, 3.5]) + rng.normal(scale=1.1, size=(1000, 2))
    fields = tuple(
        Field(name=name, label=label, kind="number", minimum=0, maximum=10, decimals=2, change="any")
        for name, label in (("savings", Text("lab.toy.savings")), ("years", Text("lab.toy.years")))
    )
    return World(Space(Schema(fields=fields), rows.clip(0, 10).round(2), repaid), ("savings", "years"))
