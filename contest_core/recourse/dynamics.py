"""Round after round, refused people follow their advice, are recorded as good, and the model is refitted."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Final

import numpy as np

from contest_core.intervals import Mean
from contest_core.models import approves
from contest_core.models.training import Progress
from contest_core.recourse import measures, seeds
from contest_core.recourse.advising import advise, setting_for
from contest_core.recourse.claims import ClaimTest, Study, TestedMethod, share
from contest_core.recourse.generators import Setting
from contest_core.recourse.learning import Kind, trained, untrained
from contest_core.recourse.world import World
from contest_core.schema import Space
from contest_core.wording import Text

METHODS = ("wachter", "gravitational", "claproar", "nearest", "typical")
MEASURES: Final = ("data_shift", "model_shift", "accuracy_loss", "cost", "validity")
ROUNDS = 10
#: In each round, this share of those whom the first model refused take advice.
SHARE = 0.05


def rounds_of(world: World, first: Setting, kind: Kind, method: str, rounds: int) -> Iterator[tuple[Setting, float]]:
    """The state after each round, and the share of all advice so far that was valid.

    Every refit starts from the same weights, so without advice the model would not move at all.
    """
    now = first
    original = first.split.training
    valid = list[bool]()
    start = untrained(original, world.columns, kind, first.seed)
    order = np.arange(len(original.rows))
    batch = max(1, round(SHARE * (~approves(first.model.score(original.rows), world.threshold)).sum()))
    for _ in range(rounds):
        rows = now.split.training.rows.copy()
        repaid = now.split.training.repaid.copy()
        chosen = order[~approves(now.model.score(rows[order]), world.threshold)][:batch]
        if len(chosen):
            found = advise(world, now, method, rows[chosen])
            order = np.setdiff1d(order, chosen)
            rows[chosen[found.valid]] = found.rows[found.valid]
            repaid[chosen[found.valid]] = True
            valid.extend(found.valid)
            training = Space(original.schema, rows, repaid)
            now = replace(now, model=trained(start, training), split=replace(now.split, training=training))
        yield now, seeds.mean_of(valid)


def effects(first: Setting, now: Setting) -> dict[str, float]:
    """The shift among those recorded as good, the mean change of a test score, and what advice cost its takers."""
    before = first.split.training
    after = now.split.training
    test = first.split.test
    good = (first.model.scaled(space.rows[space.repaid]) for space in (before, after))
    moved = before.distance(before.rows, after.rows, first.model.columns)
    return {
        "data_shift": measures.discrepancy(*good),
        "model_shift": float(np.abs(now.model.score(test.rows) - first.model.score(test.rows)).mean()),
        "accuracy_loss": measures.accuracy(first) - measures.accuracy(now),
        "cost": seeds.mean_of(moved[moved > 0]),
    }


def _one_seed(world: World, kind: Kind, rounds: int, seed: int) -> list[seeds.Figures]:
    first = setting_for(world, kind, seed)
    courses = {
        name: [effects(first, now) | {"validity": valid} for now, valid in rounds_of(world, first, kind, name, rounds)]
        for name in METHODS
    }
    return [{name: course[at] for name, course in courses.items()} for at in range(rounds)]


def simulate(world: World, kind: Kind, count: int, rounds: int = ROUNDS, progress: Progress | None = None) -> Study:
    world.require_something_to_change()
    by_round = list(zip(*seeds.over(count, partial(_one_seed, world, kind, rounds), progress), strict=True))
    last = by_round[-1]
    lines = [
        {"generator": name, "model": kind, "seeds": count, "rounds": rounds}
        | seeds.summary(last, name)
        | {"against_nearest": {measure: seeds.difference(last, measure, name, "nearest") for measure in MEASURES}}
        | {"by_round": [seeds.summary(runs, name) for runs in by_round]}
        for name in METHODS
    ]
    loss = seeds.summary(last, "wachter")["accuracy_loss"]
    more, moved = (seeds.difference(last, m, "wachter", "gravitational") for m in ("accuracy_loss", "model_shift"))
    tests = (
        ClaimTest(Text("lab.test.loses-accuracy"), loss, seeds.above(loss)),
        ClaimTest(Text("lab.test.loses-more"), more, seeds.above(more)),
        ClaimTest(Text("lab.test.moves-more"), moved, seeds.above(moved)),
    )
    tested: tuple[TestedMethod, ...] = ("wachter", "gravitational")
    validity = {name: seeds.summary(last, name)["validity"] for name in tested}
    finding = _finding(seeds.summary(last, "nearest"), rounds)
    return Study(lines, finding, Text("lab.claim.dynamics"), tests, validity)


def _finding(own: dict[str, Mean], rounds: int) -> Text:
    loss = own["accuracy_loss"]
    points = 100 * abs(share(loss))
    if seeds.above(loss):
        change = "lost"
    elif seeds.below(loss):
        change = "gained"
    else:
        change = "unclear"
    return Text(f"lab.dynamics.{change}", n=rounds, points=points, validity=share(own["validity"]))
