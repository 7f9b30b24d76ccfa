"""Work on all cores. Each job has processes of its own, which end with the one that started them."""

from typing import Any


def on_cores(workers: int | None = None, *, in_order: bool = True) -> Any:
    """A joblib `Parallel` that yields its results as they come."""
    from joblib import Parallel

    from contest_core.workers.backend import OwnWorkers

    results = "generator" if in_order else "generator_unordered"
    return Parallel(n_jobs=workers or -1, return_as=results, backend=OwnWorkers(nesting_level=0))
