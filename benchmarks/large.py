"""A whole assessment by LightGBM with 1,000 trees, against the peers: `python -m benchmarks.large taiwan.csv`."""

import argparse
import warnings
from functools import partial
from pathlib import Path
from typing import Any

import joblib
import numpy as np
from lightgbm import LGBMClassifier
from threadpoolctl import threadpool_limits

from benchmarks.common import LARGE_MODELS, print_table, timed
from benchmarks.engine import TARGET, import_large, past_and_later
from benchmarks.peers import Peers
from contest_core import open_workspace
from contest_core.explainers.subject import Subject
from contest_core.models import DecisionModel
from contest_core.models.foreign.cloning import FEWEST
from contest_core.workspace.folder import WorkspaceFolder

_PEOPLE = 10
_HOME = LARGE_MODELS.with_suffix("")


def trained(file: Path) -> list[Any]:
    """The model and then its rivals, as few as Contest allows, which favours the peers' loop."""
    if not LARGE_MODELS.exists():
        past, _ = past_and_later(file)
        recipe = partial(LGBMClassifier, n_estimators=1000, learning_rate=0.02, colsample_bytree=0.8, verbose=-1)
        inputs = past.drop(columns=[TARGET, "ID"], errors="ignore")
        models = [recipe(random_state=seed, n_jobs=1).fit(inputs, 1 - past[TARGET]) for seed in range(1 + FEWEST)]
        LARGE_MODELS.parent.mkdir(parents=True, exist_ok=True)
        joblib.dump(models, LARGE_MODELS)
    if not _HOME.exists():
        import_large(file, LARGE_MODELS, _HOME)
    return list(joblib.load(LARGE_MODELS))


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
