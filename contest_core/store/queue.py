"""Pages of the queue, and its totals. A page walks an index from a bookmark, so its cost does not grow."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, fields
from datetime import date
from statistics import median
from typing import Any, Literal, NamedTuple, cast

import sqlalchemy as sa

from contest_core.cases import Case, Status
from contest_core.cases.case import OPEN
from contest_core.cases.history import History
from contest_core.intervals import Share
from contest_core.schema import Frozen
from contest_core.store import histories
from contest_core.store.cases import words
from contest_core.store.tables import cases, tags

PAGE = 20
Bookmark = tuple[Any, ...]
Strength = Literal[0, 1, 2, 3, 4, 5, 6]
#: A case's strongest ground.
MainGround = Literal[
    "correction", "overruling", "multiplicity", "continuity", "monotonicity", "reason", "mismatch", "none"
]
# A word that finds more cases than this is quicker to test on the queue's own order.
_RARE = 200
Order = Literal["due", "strength", "newest", "opinion"]
ORDERS: dict[Order, tuple[str, ...]] = {
    "due": ("due", "number"),
    "strength": ("weakness", "due", "number"),
    "newest": ("number",),
    "opinion": ("shortfall", "due", "number"),
}


class Filter(Frozen):
    search: str = ""
    #: `pending` is every case that is open, or waits to be erased.
    show: Literal["pending", "overdue", "closed", "erasure_requested", "all"] | Status = "pending"
    #: None is anyone, and empty is nobody.
    assignee: str | None = None
    least_strength: int = 0
    product: str = ""
    order: Order = "due"


@dataclass(frozen=True)
class Row:
    reference: str
    number: int
    status: Status
    is_open: bool
    received: date
    due: date
    name: str
    application: str
    assignee: str
    weakness: int
    shortfall: int
    ground: MainGround
    outcome: str | None
    against_advice: bool
    erasure_requested: bool
    demo: bool

    @property
    def strength(self) -> Strength:
        return cast(Strength, -self.weakness)


@dataclass(frozen=True)
class Page:
    rows: list[Row]
    #: Where the next page starts, if there is one.
    next: Bookmark | None


def page(
    connection: sa.Connection, wanted: Filter, today: date, after: Bookmark | None = None, size: int = PAGE
) -> Page:
    query = _query(connection, wanted, today)
    names = ORDERS[wanted.order]
    if after:
        place = sa.tuple_(*(cases.c[name] for name in names))
        beyond = place < after if wanted.order == "newest" else place > after
        query = query.where(beyond)
    rows = [Row(**row) for row in connection.execute(query.limit(size + 1)).mappings()]
    if len(rows) <= size:
        return Page(rows, None)
    last = rows[size - 1]
    return Page(rows[:size], tuple(getattr(last, name) for name in names))


def total(connection: sa.Connection, wanted: Filter, today: date) -> int:
    query = _query(connection, wanted, today).order_by(None)
    return connection.scalar(query.with_only_columns(sa.func.count(), maintain_column_froms=True)) or 0


def every_row(connection: sa.Connection, wanted: Filter, today: date) -> Iterator[Row]:
    query = _query(connection, wanted, today).execution_options(yield_per=1000)
    return (Row(**row) for row in connection.execute(query).mappings())


def _query(connection: sa.Connection, wanted: Filter, today: date) -> sa.Select[Any]:
    shown = {
        "pending": cases.c.is_open == sa.true(),
        "overdue": (cases.c.is_open == sa.true()) & (cases.c.due < today),
        "closed": cases.c.status.not_in(OPEN),
        "erasure_requested": cases.c.erasure_requested == sa.true(),
        "all": sa.true(),
    }
    tests = [shown.get(wanted.show, cases.c.status == wanted.show)]
    if wanted.assignee is not None:
        tests.append(cases.c.assignee == wanted.assignee)
    if wanted.least_strength:
        tests.append(cases.c.weakness <= -wanted.least_strength)
    if wanted.product:
        tagged = tags.c.reference == cases.c.reference, tags.c.kind == "product", tags.c.value == wanted.product
        tests.append(sa.exists().where(*tagged))
    tests += [_mentions(connection, word) for word in words(wanted.search)[:8]]
    order: list[Any] = [cases.c[name] for name in ORDERS[wanted.order]]
    if wanted.order == "newest":
        order = [cases.c.number.desc()]
    return sa.select(*(cases.c[field.name] for field in fields(Row))).where(*tests).order_by(*order)


def wrong_fields(connection: sa.Connection) -> dict[str, int]:
    """By the field's name, in how many real decisions the lender has promised to correct it."""
    return _wrong_fields(connection, ~cases.c.demo)


def _wrong_fields(connection: sa.Connection, *tests: Any) -> dict[str, int]:
    """A tag knows only its own case. Where another was answered too, that one may have taken the promise back."""
    tagged = sa.select(tags.c.value, cases.c.owner, cases.c.application).distinct()
    tagged = tagged.join(cases, cases.c.reference == tags.c.reference).where(tags.c.kind == "wrong", *tests)
    other = cases.alias()
    has_other_reply = sa.exists().where(
        other.c.owner == cases.c.owner, other.c.reference != cases.c.reference, other.c.outcome.is_not(None)
    )
    field = tagged.where(~has_other_reply).subquery().c.value
    counts = Counter[str](dict(connection.execute(sa.select(field, sa.func.count()).group_by(field)).all()))
    for name, owner, application in connection.execute(tagged.where(has_other_reply)).all():
        owned = histories.of_decision(connection, owner).cases
        history = History(tuple(case for case in owned if case.snapshot.application == application))
        counts[name] += name in history.corrections
    return dict(sorted((+counts).items(), key=lambda item: (-item[1], item[0])))


def products(connection: sa.Connection) -> list[str]:
    return sorted(connection.scalars(sa.select(tags.c.value).where(tags.c.kind == "product").distinct()))


def _mentions(connection: sa.Connection, start: str) -> Any:
    matching = (tags.c.kind == "word") & (tags.c.value >= start) & (tags.c.value < start + "\U0010ffff")
    found = connection.scalars(sa.select(tags.c.reference).where(matching).limit(_RARE + 1)).all()
    if len(found) <= _RARE:
        return cases.c.reference.in_(found)
    return sa.exists().where(tags.c.reference == cases.c.reference, tags.c.value.startswith(start, autoescape=True))


class Overdue(NamedTuple):
    open_cases: int
    #: Closed cases that should have been erased by now.
    erasures: int


def overdue(connection: sa.Connection, today: date, *, with_demo: bool) -> Overdue:
    query = sa.select(cases.c.status).where(cases.c.is_open == sa.true(), cases.c.due < today)
    late = connection.scalars(query if with_demo else query.where(~cases.c.demo)).all()
    open_cases = sum(status in OPEN for status in late)
    return Overdue(open_cases, len(late) - open_cases)


@dataclass(frozen=True)
class Overview:
    by_status: dict[str, int]
    open: int
    overdue: int
    erasures_requested: int
    erasures_overdue: int
    against_advice: int
    #: How many first replies took each number of days.
    days_to_answer: dict[int, int]
    #: Of the decided cases with each ground at filing, those overturned.
    overturned: dict[MainGround, Share]
    #: By the field's name, the most frequent first.
    wrong_fields: dict[str, int]

    @property
    def median_days(self) -> float | None:
        return median(Counter(self.days_to_answer).elements()) if self.days_to_answer else None


def overview(connection: sa.Connection, today: date, *, with_demo: bool) -> Overview:
    counted = () if with_demo else (~cases.c.demo,)

    def count(*tests: Any) -> int:
        return connection.scalar(sa.select(sa.func.count()).select_from(cases).where(*counted, *tests)) or 0

    def tally(column: Any, *tests: Any) -> dict[Any, int]:
        query = sa.select(column, sa.func.count()).where(column.is_not(None), *counted, *tests).group_by(column)
        return {row[0]: row[1] for row in connection.execute(query.order_by(sa.func.count().desc(), column))}

    asking = connection.scalars(sa.select(cases.c.data).where(cases.c.erasure_requested == sa.true(), *counted)).all()
    overturned = tally(cases.c.ground, cases.c.outcome == "overturned")
    decided = tally(cases.c.ground, cases.c.outcome.is_not(None), cases.c.status.not_in(OPEN))
    late = overdue(connection, today, with_demo=with_demo)
    return Overview(
        by_status=tally(cases.c.status),
        open=count(cases.c.status.in_(OPEN)),
        overdue=late.open_cases,
        erasures_overdue=late.erasures,
        erasures_requested=sum(bool(Case.model_validate_json(data).erasure_due) for data in asking),
        against_advice=count(cases.c.against_advice),
        days_to_answer=tally(cases.c.days_to_answer),
        overturned={ground: Share(overturned.get(ground, 0), total) for ground, total in decided.items()},
        wrong_fields=_wrong_fields(connection, *counted),
    )
