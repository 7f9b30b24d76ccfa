"""Run an audit in chunks, here or on a Dask cluster. Each chunk is saved as it ends, so a run can be resumed."""

import json
import pickle
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from contest_core.errors import InputError, UnavailableError
from contest_core.models.training import Progress
from contest_core.oversight.audit.measures import Applications, Auditor
from contest_core.oversight.audit.portfolio import Portfolio, Result
from contest_core.store.files import write
from contest_core.wording import Text
from contest_core.workers import on_cores


def run(
    portfolio: Portfolio,
    folder: Path,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> None:
    todo = portfolio.missing(folder)
    done = len(portfolio) - sum(len(portfolio.people(chunk)) for chunk in todo)
    if not todo:
        return
    if progress:
        progress(done, len(portfolio))
    if scheduler:
        results = _on_cluster(portfolio, todo, scheduler)
    elif workers == 1 or len(todo) <= 3:  # starting workers would take longer
        results = (_measure(portfolio.auditors, *_task(portfolio, chunk)) for chunk in todo)
    else:
        results = _on_cores(portfolio, todo, workers)
    for chunk, result in results:
        write(portfolio.path(folder, chunk), json.dumps(result).encode())
        done += len(result)
        if progress:
            progress(done, len(portfolio))


def _task(portfolio: Portfolio, chunk: int) -> tuple[int, int, Applications]:
    return chunk, portfolio.chunks[chunk][0], portfolio.people(chunk)


def _measure(auditors: Sequence[Auditor], chunk: int, group: int, people: Applications) -> tuple[int, Result]:
    with threadpool_limits(1):
        return chunk, auditors[group].measure(people)


@lru_cache(maxsize=1)
def _unpacked(path: Path) -> list[Auditor]:
    return pickle.loads(path.read_bytes())  # written a moment ago, by the parent, in a private folder


def _measure_locally(path: Path, *task: Any) -> tuple[int, Result]:
    return _measure(_unpacked(path), *task)


def _on_cores(portfolio: Portfolio, todo: list[int], workers: int | None) -> Iterator[tuple[int, Result]]:
    from joblib import delayed

    with tempfile.TemporaryDirectory(prefix="contest-") as folder:
        (path := Path(folder, "auditors")).write_bytes(pickle.dumps(portfolio.auditors))
        tasks = (delayed(_measure_locally)(path, *_task(portfolio, chunk)) for chunk in todo)
        yield from on_cores(workers, in_order=False)(tasks)


def _on_cluster(portfolio: Portfolio, todo: list[int], address: str) -> Iterator[tuple[int, Result]]:
    try:
        from distributed import Client, as_completed
    except ImportError:
        raise InputError(Text("audit.needs-dask")) from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(Text("audit.no-scheduler", address=address)) from None
    with client, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        # A task and not scattered data, so that the scheduler can make it again when a worker dies.
        auditors = client.submit(pickle.loads, pickle.dumps(portfolio.auditors), pure=False)
        tasks = (client.submit(_measure, auditors, *_task(portfolio, chunk), pure=False) for chunk in todo)
        finished = as_completed(tasks, loop=client.loop)
        for _ in todo:
            with suppress(OSError):
                _wait(client, finished.has_ready, address)
            if not finished.has_ready() or (future := next(finished)).cancelled():
                raise UnavailableError(Text("audit.lost-scheduler", address=address))
            yield future.result()


def _wait(client: Any, is_ready: Callable[[], bool], address: str) -> None:
    """No workers is no error, since a cluster may start them only once it has work."""
    said = False
    while not is_ready():
        if not said and (said := not client.nthreads()):
            warnings.warn(Text("audit.no-workers", address=address), stacklevel=1)
        time.sleep(0.1)
