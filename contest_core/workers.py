"""Work on all cores, in processes that end with the one that started them."""

import os
import threading
import time
from typing import Any


def _watch(parent: int) -> None:
    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def on_cores(workers: int | None = None, *, in_order: bool = True) -> Any:
    """A joblib `Parallel` that yields its results as they come."""
    from joblib import Parallel

    results = "generator" if in_order else "generator_unordered"
    return Parallel(n_jobs=workers or -1, return_as=results, initializer=_watch, initargs=(os.getpid(),))
