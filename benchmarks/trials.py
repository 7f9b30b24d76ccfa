"""Which grounds find real mistakes: `python -m benchmarks.trials FOLDER`, with hmeq.csv and taiwan.csv."""

import argparse
import json
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.common import HOME, print_table
from contest_core import create_workspace
from contest_core.intervals import Mean
from contest_core.judging.evidence.control import Refused, Tried, pooled
from contest_core.judging.grounds.multiplicity import votes_needed
from contest_core.judging.grounds.standards import DissentLevels
from contest_core.models import CompiledModel, DecisionModel, Panel, Scorer, approves
from contest_core.models.encoder import Encoder
from contest_core.models.process import Process, Setting
from contest_core.models.scorecards.learning import CardRecipe
from contest_core.models.training import fit, resampled_panel, train_panel
from contest_core.oversight import trial
from contest_core.oversight.remaking import Remaking
from contest_core.schema import Space
from contest_core.workshop.lessons.real_loans import RESULTS
from contest_core.workspace.deployment import Deployment
from contest_core.workspace.folder import WorkspaceFolder
from contest_core.workspace.panels import RIVALS

_TARGETS = {"hmeq": "BAD", "Taiwan": "default_payment_next_month"}
_VOTERS = 20
_TRAINING_ROWS = 2000
_SMALL_SAMPLE = 200


def deployments(folder: Path) -> Iterator[tuple[str, Deployment]]:
    """The default model of each table."""
    for name, target in _TARGETS.items():
        home = HOME.with_name(f"{HOME.name}-whole-{name}")
        if not (home / "data" / "active-model").exists():
            with warnings.catch_warnings(action="ignore"):
                create_workspace(folder / f"{name.lower()}.csv", target=target, good="0", home=home, rivals=2)
        yield name, WorkspaceFolder(home).deployment()
    yield "German Credit", WorkspaceFolder(HOME).deployment()


def all_loans(deployment: Deployment) -> Space:
    return deployment.dataset.space(np.concatenate(deployment.dataset.split))


@dataclass(frozen=True, eq=False)
class OneRecipe:
    """A lender with one recipe, whose rivals are made as for an imported model."""

    process: Process
    encoder: Encoder
    space: Space

    def fit(self, training: Space) -> Scorer:
        recipe = self.process.draw(np.random.default_rng(0))
        flat = fit(recipe, self.encoder.transform(training.rows), training.repaid)
        return CompiledModel(training.schema, self.encoder, flat, passing=True)

    def equals(self, training: Space, size: int) -> Panel:
        recipe = self.process.draw(np.random.default_rng(0))
        resampled = resampled_panel(self.process, self.encoder, training, size)
        return resampled or train_panel(self.process, recipe, self.encoder, training, size)

    def deciding(self, scorer: Scorer) -> DecisionModel:
        return DecisionModel(scorer, schema=self.space.schema)


@dataclass(frozen=True, eq=False)
class Cards:
    recipe: CardRecipe

    def fit(self, training: Space) -> Scorer:
        return self.recipe(training.rows, training.repaid)

    def equals(self, training: Space, size: int) -> Panel:
        return self.recipe.panel(training, size, None)

    def deciding(self, scorer: Scorer) -> DecisionModel:
        return DecisionModel(scorer, schema=self.recipe.schema)


def one_recipe(deployment: Deployment, family: str, **settings: Setting) -> OneRecipe:
    process = Process.model_validate({"families": {family: settings}})
    return OneRecipe(process, deployment.fitting.encoder(deployment.inputs), deployment.space)


def kinds(deployment: Deployment) -> dict[str, tuple[trial.Lender, int]]:
    """Each with the number of rows that it learns from."""
    recipe = partial(one_recipe, deployment)
    boosting = recipe("boosting", max_iter=60, max_leaf_nodes=15)
    return {
        "One tree": (recipe("tree", min_samples_leaf=5), _TRAINING_ROWS),
        "Boosting on 200 rows": (boosting, _SMALL_SAMPLE),
        "Scorecard": (Cards(deployment.fitting.card_recipe(deployment.inputs)), _TRAINING_ROWS),
        "Forest": (recipe("forest", n_estimators=60, min_samples_leaf=3), _TRAINING_ROWS),
        "Boosting": (boosting, _TRAINING_ROWS),
    }


def vote(lender: trial.Lender, rows: int, loans: Space, among: int) -> tuple[float, Tried]:
    """The rivals' mean dissent on refusals, and what their vote finds. Each fifth is judged once."""
    needed = (votes_needed(RIVALS, DissentLevels()) or RIVALS) / RIVALS
    draws = []
    dissent = []
    for fold in trial.cross_fitted(lender, loans, np.random.default_rng(0)):
        training = replace(fold.training, rows=fold.training.rows[:rows], repaid=fold.training.repaid[:rows])
        scores = lender.fit(training).score(fold.judged.rows)
        refused = ~approves(scores, 0.5)
        shares = approves(lender.equals(training, _VOTERS).scores(fold.judged.rows[refused]), 0.5).mean(axis=0)
        dissent.append(shares)
        draws.append(Refused(fold.people[refused], scores[refused], fold.judged.repaid[refused], shares >= needed))
    return float(np.concatenate(dissent).mean()), pooled("multiplicity", draws, among)


def false_alarms(deployment: Deployment, seeds: int) -> int:
    """Trials that find a gain on shuffled outcomes. One tree refuses many even there."""
    loans = all_loans(deployment)
    lender = one_recipe(deployment, "tree", min_samples_leaf=5)
    alarms = 0
    for seed in range(seeds):
        rng = np.random.default_rng(seed)
        shuffled = replace(loans, repaid=rng.permutation(loans.repaid))
        alarms += any(line.beats_control for line in trial.run(trial.cross_fitted(lender, shuffled, rng), rng).lines)
    return alarms


def _points(gain: Mean) -> str:
    if gain["mean"] is None:
        return "too few"
    return "{mean:+.0%} ({low:+.0%} to {high:+.0%})".format(**gain).replace("%", "")


def cells(line: Tried) -> tuple[object, ...]:
    shares = "{:.0%} against {:.0%}".format(line.repaid["mean"] or 0, line.control["mean"] or 0)
    return line.refusals, shares, _points(line.difference), line.beats_control, f"{line.detectable or 0:.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", choices=["trial", "vote", "shuffled"])
    parser.add_argument("--seeds", type=int, default=100, help="of shuffled outcomes")
    parser.add_argument("--write", action="store_true", help="keep the results for lesson 3")
    asked = parser.parse_args()
    tables = dict(deployments(asked.folder))
    results = json.loads(RESULTS.read_text()) if RESULTS.exists() else {}
    columns = ("overturned", "repaid", "gain in points", "found", "could find")
    if asked.only in (None, "trial"):
        trials = {}
        for name, deployment in tables.items():
            rng = np.random.default_rng(0)
            trials[name] = trial.run(trial.cross_fitted(Remaking(deployment), all_loans(deployment), rng), rng)
        rows = [
            (name, made.draws, line.ground, *cells(line))
            for name, made in trials.items()
            for line in (*made.lines, made.measured)
            if line
        ]
        print_table("The trial", ("table", "draws", "ground", *columns), rows)
        results["trials"] = {name: made.model_dump(mode="json") for name, made in trials.items()}
    if asked.only in (None, "vote"):
        votes = [
            (name, kind, *vote(lender, size, all_loans(deployment), len(tables) * len(kinds(deployment))))
            for name, deployment in tables.items()
            for kind, (lender, size) in kinds(deployment).items()
        ]
        rows = [(name, kind, f"{dissent:.1%}", *cells(line)) for name, kind, dissent, line in votes]
        print_table("The vote", ("table", "model", "dissent", *columns), rows)
        results["votes"] = [
            {"table": name, "model": kind, "dissent": dissent, "line": line.model_dump(mode="json")}
            for name, kind, dissent, line in votes
        ]
    if asked.only in (None, "shuffled"):
        alarms = false_alarms(tables["German Credit"], asked.seeds)
        print_table("Shuffled outcomes", ("trials", "that find a gain"), [(asked.seeds, alarms)])
    if asked.write:
        RESULTS.write_text(json.dumps(results, indent=1) + "\n")


if __name__ == "__main__":
    main()
