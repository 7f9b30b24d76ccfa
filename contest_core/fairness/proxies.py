"""Which other fields give a protected group away. Dropping the protected field does not remove them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from contest_core.fairness.gaps import FEWEST
from contest_core.fairness.groups import sides_of
from contest_core.intervals import SHARE
from contest_core.judging.evidence.track_record import auc, auc_margin
from contest_core.models.encoder import one_hot
from contest_core.schema import Array, Condition, Flags, Space

_MOST_ROWS = 6000
_BINS = 10


@dataclass(frozen=True)
class Guess:
    """The chance of telling a member from a non-member (AUC), for people whom the guess did not learn from."""

    auc: float
    margin: float

    @property
    def interval(self) -> tuple[float, float]:
        return SHARE.around(self.auc, self.margin)

    @property
    def clear(self) -> bool:
        return self.interval[0] > 0.5


@dataclass(frozen=True)
class Proxies:
    #: The strongest first.
    by_field: dict[str, Guess]
    together: Guess


def proxies(group: Condition, space: Space, fields: Sequence[str]) -> Proxies | None:
    """None if the group is too small, or there is no other field."""
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.model_selection import train_test_split

    sides = sides_of(group, space.schema, space.rows[:_MOST_ROWS])
    known = sides.deprived | sides.favoured
    rows = space.rows[:_MOST_ROWS][known]
    member = sides.deprived[known]
    columns = {name: space.schema.column(name) for name in fields if name != group.field}
    if min(member.sum(), (~member).sum()) < 2 * FEWEST or not columns:
        return None
    learn, check = train_test_split(np.arange(len(rows)), test_size=0.5, stratify=member, random_state=0)

    def guess(scores: Array) -> Guess:
        value = auc(scores, member[check])
        return Guess(value, auc_margin(value, member[check]))

    alone = {
        n: guess(_rate_by_bin(space, c, rows[learn, c], member[learn], rows[check, c])) for n, c in columns.items()
    }
    inputs = one_hot(space, columns.values()).transform(rows)
    forest = RandomForestClassifier(min_samples_leaf=3, random_state=0).fit(inputs[learn], member[learn])
    together = guess(forest.predict_proba(inputs[check])[:, 1])
    return Proxies(dict(sorted(alone.items(), key=lambda entry: -entry[1].auc)), together)


def _rate_by_bin(space: Space, column: int, values: Array, member: Flags, others: Array) -> Array:
    """For each of `others`, the share of members among the `values` of the same level or tenth. Blanks sort last."""
    seen = space.seen[column]
    few = space.schema.fields[column].levels or len(seen) <= _BINS
    edges = seen if few else np.quantile(space.known[column], np.arange(1, _BINS + 1) / _BINS)
    places = np.searchsorted(edges, values)
    count = len(edges) + 1
    rates = (np.bincount(places, member, count) + member.mean()) / (np.bincount(places, minlength=count) + 1)
    return rates[np.searchsorted(edges, others)]
