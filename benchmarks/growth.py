"""How time grows with ten times the rows, trees or fields, on made-up data."""

import subprocess
import sys
from collections.abc import Callable
from functools import partial
from unittest.mock import patch

import numpy as np
import pandas as pd

from benchmarks.common import HOME, print_table, timed
from contest_core import Workspace, open_workspace
from contest_core.explainers import anchors, lime, sampling
from contest_core.explainers.counterfactual import nearest, rooms_within
from contest_core.explainers.subject import Subject
from contest_core.models import CompiledModel, DecisionModel
from contest_core.models.encoder import one_hot
from contest_core.models.foreign import cloning
from contest_core.models.process import mixed_process
from contest_core.models.training import fit
from contest_core.schema import Field, Level, Schema, Space
from contest_core.workspace import panels
from contest_core.workspace.folder import WorkspaceFolder

PEOPLE = 10
WORK: dict[str, Callable[[Subject], object]] = {
    "Counterfactual, K = 3": lambda s: nearest(s, rooms_within(s, {}), 3),
    "Population anchor": lambda s: anchors.find_anchor(s, sampling.population(s.space), np.random.default_rng(0)),
    "LIME": lambda s: lime.explain(s, sampling.Neighbourhood(), np.random.default_rng(0)),
}


def _field(at: int) -> Field:
    name = f"f{at}"
    if at % 4 == 0:
        return Field(name=name, label=name, kind="number", minimum=0, maximum=1000)
    levels = tuple(Level(code=code, label=code) for code in "abcd")
    return Field(name=name, label=name, kind="ordered" if at % 2 else "unordered", levels=levels)


def subjects(rows: int, trees: int, fields: int) -> list[Subject]:
    """Refused people before a forest. A quarter of the fields are numbers, and the first eight matter."""
    rng = np.random.default_rng(0)
    described = [_field(at) for at in range(fields)]
    table = np.array([rng.integers(4 if field.levels else 1001, size=rows + 200) for field in described], float).T
    signal = ((table - table.mean(axis=0)) / table.std(axis=0))[:, :8].sum(axis=1)
    repaid = rng.random(len(table)) < 1 / (1 + np.exp(-1 - 0.6 * signal))
    space = Space(Schema(fields=tuple(described)), table[:rows], repaid[:rows])
    recipe = mixed_process().first("forest")
    encoder = one_hot(space, range(fields))
    recipe = recipe.model_copy(update={"settings": recipe.settings | {"n_estimators": trees}})
    model = DecisionModel(
        CompiledModel(space.schema, encoder, fit(recipe, encoder.transform(space.rows), space.repaid))
    )
    return [Subject(model, space, point) for point in table[rows:][~model.approves(table[rows:])][: PEOPLE + 1]]


def wide_lender(fields: int) -> tuple[Workspace, list[int]]:
    """LightGBM on 3,000 rows of correlated numbers, and the test rows that it refuses."""
    from lightgbm import LGBMClassifier

    home = HOME.with_name(f"{HOME.name}-{fields}-fields")
    rng = np.random.default_rng(0)
    if not (home / "data" / "active-model").exists():
        home.mkdir(parents=True, exist_ok=True)
        causes = rng.normal(size=(3000, 8))
        values = causes @ rng.normal(size=(8, fields)) / 8**0.5 + 0.6 * rng.normal(size=(3000, fields))
        table = pd.DataFrame((500 + 100 * values).round(), columns=[f"f{at}" for at in range(fields)])
        repaid = 1.5 + causes.sum(axis=1) * 0.7 + rng.logistic(size=3000) > 0
        table.assign(repaid=repaid).to_csv(home / "loans.csv", index=False)
        init = ["init", "--data", "loans.csv", "--target", "repaid", "--good", "True", "--no-model", "--home", "."]
        subprocess.run([sys.executable, "-m", "contest_core", *init], cwd=home, check=True, capture_output=True)
        seen = WorkspaceFolder(home).described.split[0]
        model = LGBMClassifier(
            n_estimators=300, num_leaves=16, learning_rate=0.05, subsample=0.8, subsample_freq=1, verbose=-1
        )
        with patch.object(panels, "RIVALS", cloning.FEWEST):  # their number changes no ratio here
            open_workspace(home).add_model(model.fit(table.iloc[seen], repaid[seen]))
    deployment = WorkspaceFolder(home).deployment()
    return open_workspace(home), deployment.dataset.split[1][~deployment.others.test_approvals()][: PEOPLE + 1].tolist()


def whole_assessments() -> None:
    rows = []
    base = 0.0
    for fields in (15, 150):
        workspace, refused = wide_lender(fields)
        results, seconds = zip(*[timed(partial(workspace.assess, row)) for row in refused][1:], strict=True)
        proven = sum(
            r["counterfactual_search"] == "none_exists" or any(c["proven_nearest"] for c in r["counterfactuals"])
            for r in results
        )
        base = base or float(np.median(seconds))
        rows.append(
            (fields, f"{np.median(seconds):.2f} s", f"{np.median(seconds) / base:.1f}×", f"{proven} of {PEOPLE}")
        )
    print_table("A whole assessment, LightGBM", ["Fields", "Median", "Ratio", "Proven"], rows)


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
    whole_assessments()
