"""One pass over the stored decisions. Only counts and a sample of the refusals stay in memory."""

import hashlib
import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import sqlalchemy as sa

from contest_core.cases.history import Standing
from contest_core.desk.decisions.decided import Decided
from contest_core.errors import InputError, UnavailableError, unknown
from contest_core.models import Decider, Outcome
from contest_core.models.decision import points_of
from contest_core.oversight.report.scope import Scope
from contest_core.schema import Value
from contest_core.store import histories
from contest_core.store.tables import in_force, known_day
from contest_core.wording import Text
from contest_core.workspace.deployment import Deployment
from contest_core.workspace.folder import WorkspaceFolder

#: The most refusals that are explained and audited. It gives a share to within about three points.
SAMPLE = 1000
_AT_ONCE = 2000


class Version(NamedTuple):
    """A model, as it was used."""

    name: str
    fingerprint: str
    threshold: float

    @staticmethod
    def of(decided: Decided) -> "Version":
        return Version(decided.model_name, decided.decision.model, decided.decision.threshold)


class Kind(NamedTuple):
    """All that the tables of approvals know of a person."""

    model: str
    product: str
    #: The stored values of the protected fields, by name.
    protected: tuple[tuple[str, Value], ...]
    approved: bool


#: Is given some refusals by one model that have no case.
Listener = Callable[[Deployment, Sequence[Decided]], None]


@dataclass
class Decisions:
    outcomes: Counter[tuple[Decider, Outcome]] = field(default_factory=Counter)
    #: Those that are approved or refused.
    kinds: Counter[Kind] = field(default_factory=Counter)
    #: None for a model that can no longer be opened.
    versions: dict[Version, Deployment | None] = field(default_factory=dict)
    #: The refusals that a case has overturned since.
    overturned: set[str] = field(default_factory=set)
    #: Those that count on the day when they were stored, and those with no day at all.
    dated_by_storing: int = 0
    undated: int = 0
    #: The refusals whose model is at hand, and those drawn from them.
    explicable: int = 0
    sample: list[Decided] = field(default_factory=list)

    def count(self, outcome: Outcome) -> int:
        return sum(count for (_, own), count in self.outcomes.items() if own is outcome)

    def cutoff(self, version: Version) -> float | None:
        """A scorecard's threshold, in points."""
        deployment = self.versions[version]
        scale = points_of(deployment.model) if deployment else None
        return scale.cutoff(version.threshold) if scale else None

    @property
    def total(self) -> int:
        return self.outcomes.total()

    @property
    def mismatches(self) -> int:
        return sum(count for (decider, _), count in self.outcomes.items() if decider is Decider.LENDER)

    @property
    def is_sampled(self) -> bool:
        return len(self.sample) < self.explicable


def read(connection: sa.Connection, workspace: WorkspaceFolder, scope: Scope, undisputed: Listener) -> Decisions:
    found = Decisions()
    standings = histories.standings(connection)
    protected: dict[Version, list[str]] = {}
    waiting = defaultdict[Version, list[Decided]](list)
    refusals: list[Decided] = []

    def flush() -> None:
        for version, silent in waiting.items():
            if deployment := found.versions[version]:
                undisputed(deployment, silent)
        waiting.clear()
        found.sample = heapq.nsmallest(SAMPLE, [*found.sample, *refusals], key=_lot)
        found.explicable += len(refusals)
        refusals.clear()

    for decided in _within(connection, workspace, scope, found):
        version = Version.of(decided)
        if version not in found.versions:
            found.versions[version] = _opened(workspace, version)
            protected[version] = _protected(found.versions[version], workspace.deployment())
        _count(found, decided, protected[version])
        if decided.outcome is not Outcome.REFUSED:
            continue
        standing = standings.get(decided.application)
        if standing is Standing.OVERTURNED:
            found.overturned.add(decided.application)
        if found.versions[version]:
            refusals.append(decided)
            if standing is None and not decided.decision.approved:
                waiting[version].append(decided)
        if len(refusals) == _AT_ONCE:
            flush()
    flush()
    return found


def _within(connection: sa.Connection, workspace: WorkspaceFolder, scope: Scope, found: Decisions) -> Iterator[Decided]:
    products = set(workspace.products)
    query = sa.select(in_force.c.data, known_day).execution_options(yield_per=1000)
    for data, stored_on in connection.execute(query):
        decided = Decided.model_validate_json(data)
        about = decided.particulars
        products.add(about.product)
        if not scope.has_product(about.product):
            continue
        found.undated += not (about.dated or stored_on)
        if scope.has_day(about.dated or stored_on):
            found.dated_by_storing += bool(stored_on and not about.dated)
            yield decided
    if scope.product and not any(products):
        raise InputError(Text("committee.no-products"))
    if scope.product and not any(map(scope.has_product, products)):
        raise unknown("product", scope.product, sorted(filter(None, products)))


def _count(found: Decisions, decided: Decided, protected: Sequence[str]) -> None:
    outcome = decided.outcome
    found.outcomes[decided.decision.decider(decided.recorded), outcome] += 1
    if outcome is not Outcome.REFERRED:
        values = tuple((name, decided.record.get(name)) for name in protected)
        found.kinds[Kind(decided.model_name, decided.particulars.product, values, decided.approved)] += 1


def _protected(*deployments: Deployment | None) -> list[str]:
    fields = (each for deployment in filter(None, deployments) for each in deployment.schema.fields)
    return sorted({each.name for each in fields if each.protected})


def _opened(workspace: WorkspaceFolder, version: Version) -> Deployment | None:
    try:
        return workspace.decider(version.name, version.fingerprint)
    except (InputError, UnavailableError):
        return None


def _lot(decided: Decided) -> bytes:
    """As good as random, and the same in each report on these decisions."""
    return hashlib.sha256(decided.application.encode()).digest()
