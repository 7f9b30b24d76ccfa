"""joblib gives all threads the same workers, and kills them all when one job fails or is abandoned. This does not."""

import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from typing import Any

from joblib.externals.loky import ProcessPoolExecutor
from joblib.parallel import AutoBatchingMixin, LokyBackend, ParallelBackendBase

from contest_core.workers.garbage import collect_rarely

#: A worker ends after this long without a task.
_IDLE_SECONDS = 300
#: Workers take seconds to start, so those of a job that ended well wait for the next. By their number.
_idle: dict[int, ProcessPoolExecutor] = {}


class OwnWorkers(AutoBatchingMixin, ParallelBackendBase):
    supports_retrieve_callback = True
    _workers: Any = None

    def effective_n_jobs(self, n_jobs: int) -> int:
        return LokyBackend(nesting_level=self.nesting_level).effective_n_jobs(n_jobs)

    def configure(self, n_jobs: int = 1, parallel: Any = None, **options: Any) -> int:
        self.parallel = parallel
        self._count = self.effective_n_jobs(n_jobs)
        if self._count > 1:  # or joblib does the work in this process
            self._workers = _take_idle(self._count) or self._new_workers()
        return self._count

    def submit(self, func: Callable[[], Any], callback: Callable[[Future[Any]], None]) -> Future[Any]:
        future = self._workers.submit(func)
        future.add_done_callback(callback)
        return future

    def retrieve_result_callback(self, out: Future[Any]) -> Any:
        return out.result()

    def terminate(self) -> None:
        if self._workers and _idle.setdefault(self._count, self._workers) is not self._workers:
            self._workers.shutdown(wait=False)
        self._workers = None
        self.reset_batch_stats()

    def abort_everything(self, ensure_ready: bool = True) -> None:
        if self._workers:
            self._workers.shutdown(kill_workers=True)
        self._workers = self._new_workers() if ensure_ready else None

    def _new_workers(self) -> ProcessPoolExecutor:
        """They start with their first task."""
        return ProcessPoolExecutor(
            self._count,
            timeout=_IDLE_SECONDS,
            initializer=_start_worker,
            initargs=(os.getpid(),),
            env=self._prepare_worker_env(self._count),
        )


def _take_idle(count: int) -> ProcessPoolExecutor | None:
    workers = _idle.pop(count, None)
    try:
        if workers:
            workers.submit(os.getpid).result()
    except BrokenProcessPool:  # one of them was killed while it waited
        return None
    return workers


def _start_worker(parent: int) -> None:
    collect_rarely()
    _end_with(parent)


def _end_with(parent: int) -> None:
    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
