"""A whole assessment by LightGBM with 1,000 trees, against the peers: `python -m benchmarks.large taiwan.csv`."""

import argparse
import warnings
from functools import partial
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import pandas as pd
from lightgbm import LGBMClassifier
from threadpoolctl import threadpool_limits

from benchmarks.common import HOME, print_table, timed
from benchmarks.peers import Peers
from contest_core import create_workspace, open_workspace
from contest_core.explainers.subject import Subject
from contest_core.models import DecisionModel
from contest_core.models.foreign.cloning import FEWEST
from contest_core.workspace.folder import WorkspaceFolder

_TARGET = "default_payment_next_month"
_PEOPLE = 10
_HOME = HOME.with_name(f"{HOME.name}-large")


def trained(file: Path) -> list[Any]:
    """The model and then its rivals, as few as Contest allows, which favours the peers' loop."""
    if not (kept := _HOME.with_suffix(".joblib")).exists():
        table = pd.read_csv(file).sample(frac=1, random_state=0)
        past = table[:24_000]
        later = table[24_000:]
        recipe = partial(LGBMClassifier, n_estimators=1000, learning_rate=0.02, colsample_bytree=0.8, verbose=-1)
        inputs = past.drop(columns=[_TARGET, "ID"], errors="ignore")
        models = [recipe(random_state=seed, n_jobs=1).fit(inputs, 1 - past[_TARGET]) for seed in range(1 + FEWEST)]
        create_workspace(
            past, holdout=later, target=_TARGET, good=0, good_class=1, model=models[0], rivals=models[1:], home=_HOME
        )
        joblib.dump(models, kept)
    return list(joblib.load(kept))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    warnings.simplefilter("ignore")
    models = trained(parser.parse_args().file)
    workspace = open_workspace(_HOME)
    deployment = WorkspaceFolder(_HOME).deployment()
    peers = Peers(deployment, models)
    tested = deployment.dataset.split[1]
    times = []
    model = DecisionModel(deployment.model)
    with threadpool_limits(1):
        for row in tested[~model.approves(deployment.dataset.rows[tested])][: _PEOPLE + 1]:
            point = deployment.dataset.rows[row]
            works: list[Any] = [partial(peers.anchor, Subject(model, deployment.space, point))]
            works += [partial(getattr(peers, name), point) for name in ("weights", "counterfactuals", "vote")]
            applicant = deployment.dataset.applicant(int(row)).values
            times.append([timed(partial(workspace.assess, applicant=applicant))[1], sum(timed(w)[1] for w in works)])
    ours, theirs = np.median(times[1:], axis=0)  # the first loads both sides
    print_table(
        "Median", ["Contest", "Peers", "Ratio"], [[f"{ours:.2f} s", f"{theirs:.1f} s", f"{theirs / ours:.0f}×"]]
    )


if __name__ == "__main__":
    main()
