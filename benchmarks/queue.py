"""A page of the queue at 100,000 cases against 1,000: `python -m benchmarks.queue [EMPTY_DATABASE ANOTHER]`."""

import sys
import tempfile
import timeit
from dataclasses import replace
from datetime import timedelta
from functools import partial
from pathlib import Path

import numpy as np
import sqlalchemy as sa

from benchmarks.common import HOME, machine, print_table
from contest_core.desk import Desk
from contest_core.desk.acting import OPERATOR
from contest_core.desk.casework import officer_steps, seeding
from contest_core.desk.tokens import new_reference
from contest_core.store import cases, tables
from contest_core.store.database import Database, sqlite_url
from contest_core.store.queue import Filter
from contest_core.workspace.folder import WorkspaceFolder

VIEWS = {
    "Open, due first": Filter(),
    "Strongest first": Filter(order="strength"),
    "Overdue": Filter(show="overdue"),
    "Assigned to one officer": Filter(assignee="officer 3"),
    "Closed, newest first": Filter(show="closed", order="newest"),
    "Search for an application": Filter(show="all", search="a000777"),
    "Search for a word that all hold": Filter(search="demo"),
}


def fill(desk: Desk, models: list[dict[str, object]], start: int, stop: int) -> None:
    """Copies of real cases, spread over three years, of which a third are open."""
    rng = np.random.default_rng(start)
    for first in range(start, stop, 1000):
        rows = []
        tags = []
        for number in range(first, min(stop, first + 1000)):
            received = desk.today - timedelta(int(rng.integers(1100)))
            is_open = bool(rng.random() < 1 / 3)
            row = models[number % len(models)] | {
                "reference": f"{new_reference()}{number}",
                "number": number,
                "owner": str(number),
                "application": f"A{number:06d}",
                "assignee": f"officer {rng.integers(8)}",
                "received": received,
                "due": received + timedelta(31),
                "is_open": is_open,
                "status": "open" if is_open else "upheld",
            }
            rows.append(row)
            words = set(cases.words(f"{row['name']} {row['application']} {row['reference']}"))
            tags += [{"kind": "word", "value": word, "reference": row["reference"]} for word in words]
        with desk.database.writing() as connection:
            connection.execute(sa.insert(tables.cases), rows)
            connection.execute(sa.insert(tables.tags), tags)
    if not desk.database.is_sqlite:  # as PostgreSQL does by itself within a minute
        with desk.database.writing() as connection:
            connection.execute(sa.text("ANALYZE"))


def compare(desks: list[Desk], wanted: Filter) -> tuple[str, str]:
    """The two take turns, so that a busy moment hits both."""
    calls = [partial(officer_steps.page, desk, wanted) for desk in desks]
    few, many = np.median([[timeit.timeit(call, number=1) for call in calls] for _ in range(100)], axis=0)
    return f"{1000 * few:.1f} ms", f"{many / few:.1f}×"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        urls = sys.argv[1:] or [sqlite_url(Path(folder, name)) for name in ("small.db", "large.db")]
        desks = [replace(Desk.of(WorkspaceFolder(HOME), OPERATOR), database=Database(url)) for url in urls]
        for desk, size in zip(desks, (1000, 100_000), strict=True):
            fill(desk, [cases.columns(case) for case in seeding.seed(desk, 12)], 13, size + 1)
        rows = [(name, *compare(desks, wanted)) for name, wanted in VIEWS.items()]
        print_table(f"Queue on {desk.database.engine.name}; {machine()}", ["View", "1,000 cases", "100,000"], rows)


if __name__ == "__main__":
    main()
