"""CPU milliseconds for each person on one thread, as JSON. `benchmarks.waits` runs this file on either release."""

import json
import sys
import time
import warnings
from pathlib import Path
from statistics import median
from typing import Any

from threadpoolctl import threadpool_limits

from contest_core import create_workspace, open_workspace
from contest_core.workspace.folder import WorkspaceFolder

_PEOPLE = 20
TARGET = "default_payment_next_month"


def past_and_later(taiwan: Path) -> tuple[Any, Any]:
    import pandas as pd

    table = pd.read_csv(taiwan).sample(frac=1, random_state=0)
    return table[:24_000], table[24_000:]


def import_large(taiwan: Path, kept: Path, home: Path) -> None:
    """The models of `benchmarks.large`. No release opens a later one's workspace."""
    import joblib

    model, *rivals = joblib.load(kept)
    past, later = past_and_later(taiwan)
    create_workspace(past, holdout=later, target=TARGET, good=0, good_class=1, model=model, rivals=rivals, home=home)


def assessment() -> float:
    """The median for the first refused test borrowers. One more comes before them, and loads the models."""
    deployment = WorkspaceFolder().deployment()
    tested = deployment.dataset.split[1]
    refused = tested[deployment.model.score(deployment.dataset.rows[tested]) <= deployment.spec.threshold]
    workspace = open_workspace()
    times = []
    for row in refused[: _PEOPLE + 1]:
        start = time.process_time()
        workspace.assess(int(row))
        times.append(time.process_time() - start)
    return 1000 * median(times[1:])


def audit() -> float:
    """The mean for the test borrowers. Some training rows come before them, and load the models."""
    dataset = WorkspaceFolder().dataset
    workspace = open_workspace()
    workspace.audit([dataset.applicant(int(row)).values for row in dataset.split[0][:_PEOPLE]], workers=1)
    start = time.process_time()
    count = len(workspace.audit(workers=1))
    return 1000 * (time.process_time() - start) / count


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    if sys.argv[1] == "import":
        import_large(*map(Path, sys.argv[2:]))
    with threadpool_limits(1):
        works = [work for work in (assessment, audit) if work.__name__ in sys.argv]
        print(json.dumps({f"{work.__name__}, CPU ms": work() for work in works}))
