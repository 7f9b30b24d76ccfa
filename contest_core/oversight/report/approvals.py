"""Approval by protected group, and by product and model."""

import math
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from contest_core.intervals import Share
from contest_core.oversight.report.decisions import Decisions, Kind
from contest_core.oversight.report.withholding import UNKNOWN, Line, split
from contest_core.schema import Value
from contest_core.wording import Text
from contest_core.workspace.deployment import Deployment
from contest_core.workspace.groups import groups_of

#: No ratio is sought beyond e to this power.
_REACH = 25.0


class Ratio(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def clear(self) -> bool:
        return self.low > 1 or self.high < 1


def ratio(share: Share, reference: Share) -> Ratio:
    """With Koopman's 95% score interval, which also serves where nobody or everybody is approved."""
    from scipy.optimize import brentq

    limit = NormalDist().inv_cdf(0.975) ** 2

    def excess(log_ratio: float) -> float:
        return _chi_square(share, reference, math.exp(log_ratio)) - limit

    value = share.value / reference.value
    middle = math.log(value) if value else -_REACH
    low = math.exp(brentq(excess, -_REACH, middle)) if value else 0.0
    return Ratio(value, low, math.exp(brentq(excess, middle, _REACH)))


def _chi_square(share: Share, reference: Share, supposed: float) -> float:
    """Pearson's, against the likeliest two rates that stand in this ratio."""
    hits = share.hits + reference.hits
    linear = supposed * (share.trials + reference.hits) + share.hits + reference.trials
    root = math.sqrt(max(0.0, linear**2 - 4 * supposed * (share.trials + reference.trials) * hits))
    rate = 2 * hits / (linear + root)
    pairs = ((share, supposed * rate), (reference, rate))
    return sum(each.trials * (each.value - p) ** 2 / max(p * (1 - p), 1e-15) for each, p in pairs)


@dataclass(frozen=True)
class ProtectedField:
    label: str
    #: Whether any decision has a value for it.
    is_stored: bool
    lines: list[Line]

    @property
    def _known(self) -> list[Line]:
        return [line for line in self.lines if line.group != UNKNOWN]

    @property
    def reference(self) -> Line | None:
        """The largest group. That with the highest rate would often be a small and lucky one."""
        named = [line for line in self._known if line.group and line.share.hits]
        return max(named, key=lambda line: line.share.trials, default=None)

    @property
    def ratios(self) -> dict[Line, Ratio]:
        if not (reference := self.reference):
            return {}
        return {line: ratio(line.share, reference.share) for line in self._known if line != reference}


class Approvals(NamedTuple):
    by_field: list[ProtectedField]
    by_model: list[Line]


def of(decisions: Decisions, active: Deployment) -> Approvals:
    """One model gives a field its groups for all decisions, since bands that overlap could be subtracted."""
    versions = (decisions.versions[version] for version in sorted(decisions.versions))
    describing = {
        field.name: deployment
        for deployment in (*filter(None, versions), active)
        for field in deployment.schema.fields
        if field.protected
    }
    values = {pair for kind in decisions.kinds for pair in kind.protected}
    groups = {
        name: _groups(deployment, name, (value for own, value in values if own == name))
        for name, deployment in describing.items()
    }
    tally = Counter[tuple[tuple[str, ...], bool]]()
    for kind, count in decisions.kinds.items():
        stored = dict(kind.protected)
        own = (groups[name].get(stored.get(name), UNKNOWN) for name in groups)
        tally[(*own, _model(kind)), kind.approved] += count
    *tables, by_model = split(tally, len(groups) + 1)
    by_field = [
        ProtectedField(describing[name].schema[name].label, bool(groups[name]), _in_order(lines, groups[name]))
        for name, lines in zip(groups, tables, strict=True)
    ]
    return Approvals(by_field, sorted(by_model, key=lambda line: (line.group is None, line.group)))


def _groups(deployment: Deployment, name: str, values: Iterable[Value]) -> dict[Value, str]:
    """A blank has no group, and neither has a value that this model does not know."""
    field = deployment.schema[name]
    numbers = {}
    for value in values:
        with suppress(ValueError):
            if not np.isnan(field.numbers(field.encode(value))):
                numbers[value] = field.encode(value)
    if not numbers:
        return {}
    ordered = sorted(numbers, key=numbers.__getitem__)
    names = groups_of(deployment.space, deployment.schema.column(name), np.array(sorted(numbers.values())))
    return dict(zip(ordered, names, strict=True))


def _in_order(lines: list[Line], groups: dict[Value, str]) -> list[Line]:
    """As the field has its values."""
    order = [*dict.fromkeys(groups.values()), None, UNKNOWN]
    return sorted(lines, key=lambda line: order.index(line.group))


def _model(kind: Kind) -> str:
    if kind.product:
        return Text("committee.product-and-model", product=kind.product, model=kind.model)
    return kind.model
