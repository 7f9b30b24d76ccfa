"""How time grows with ten times the rows, trees or fields, on made-up data."""

from collections.abc import Callable

import numpy as np

from benchmarks.common import print_table, timed
from contest_core.explainers import anchors, lime, sampling
from contest_core.explainers.counterfactual import nearest, rooms_within
from contest_core.explainers.subject import Subject
from contest_core.models import CompiledModel, DecisionModel
from contest_core.models.encoder import one_hot
from contest_core.models.process import mixed_process
from contest_core.models.training import fit
from contest_core.schema import Field, Level, Schema, Space

PEOPLE = 10
WORK: dict[str, Callable[[Subject], object]] = {
    "Counterfactual, K = 3": lambda s: nearest(s, rooms_within(s, {}), 3),
    "Population anchor": lambda s: anchors.find_anchor(s, sampling.population(s.space), np.random.default_rng(0)),
    "LIME": lambda s: lime.explain(s, sampling.Neighbourhood(), np.random.default_rng(0)),
}


def subjects(rows: int, trees: int, fields: int) -> list[Subject]:
    """Refused people before a forest. A quarter of the fields are numbers, and the first eight matter."""
    rng = np.random.default_rng(0)
    levels = tuple(Level(code=code, label=code) for code in "abcd")
    described = [
        Field(name=f"f{at}", label=f"f{at}", kind="ordered" if at % 2 else "unordered", levels=levels)
        if at % 4
        else Field(name=f"f{at}", label=f"f{at}", kind="number", minimum=0, maximum=1000)
        for at in range(fields)
    ]
    table = np.array([rng.integers(4 if field.levels else 1001, size=rows + 200) for field in described], float).T
    signal = ((table - table.mean(axis=0)) / table.std(axis=0))[:, :8].sum(axis=1)
    repaid = rng.random(len(table)) < 1 / (1 + np.exp(-1 - 0.6 * signal))
    space = Space(Schema(fields=tuple(described)), table[:rows], repaid[:rows])
    recipe, encoder = mixed_process().first("forest"), one_hot(space, range(fields))
    recipe = recipe.model_copy(update={"settings": recipe.settings | {"n_estimators": trees}})
    model = DecisionModel(
        CompiledModel(space.schema, encoder, fit(recipe, encoder.transform(space.rows), space.repaid))
    )
    return [Subject(model, space, point) for point in table[rows:][~model.approves(table[rows:])][: PEOPLE + 1]]


def measure(people: list[Subject]) -> tuple[list[float], int]:
    times = []
    for work in WORK.values():
        seconds = [timed(lambda s=subject, w=work: w(s))[1] for subject in people]  # type: ignore[misc]
        times.append(float(np.median(seconds[1:])))  # the first builds the model's index
    searches = [nearest(subject, rooms_within(subject, {}), 3) for subject in people[1:]]
    return times, sum(s.outcome == "none_exists" or any(c.proven_nearest for c in s.found) for s in searches)


def report() -> None:
    base, proven = measure(subjects(800, 100, 16))
    rows = [
        ["800 rows, 100 trees, 16 fields", *(f"{1000 * seconds:.0f} ms" for seconds in base), f"{proven} of {PEOPLE}"]
    ]
    for name, size in {"rows": (8000, 100, 16), "trees": (800, 1000, 16), "fields": (800, 100, 160)}.items():
        times, proven = measure(subjects(*size))
        rows.append(
            [f"10× the {name}", *(f"{a / b:.1f}×" for a, b in zip(times, base, strict=True)), f"{proven} of {PEOPLE}"]
        )
    print_table("Growth", ["Size", *WORK, "Proven"], rows)
