"""Jobs that run on all cores at once do not share their fate."""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress

import psutil
import pytest
from joblib import delayed

from contest_core.errors import InputError
from contest_core.workers import on_cores

PATIENCE = 120


def wait_until(holds):
    deadline = time.monotonic() + PATIENCE
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def run(*tasks):
    with on_cores(2) as parallel:
        return list(parallel(tasks))


def is_refused():
    def refuse():
        raise InputError("No.")

    with pytest.raises(InputError):
        run(delayed(refuse)())


def loses_a_worker():
    with pytest.raises(BrokenProcessPool):
        run(delayed(os._exit)(1))


def is_abandoned():
    """As when a page that shows its progress is left."""
    with suppress(KeyboardInterrupt), on_cores(2) as parallel:
        results = parallel(delayed(time.sleep)(seconds) for seconds in (0, PATIENCE))
        next(results)
        raise KeyboardInterrupt


@pytest.mark.filterwarnings("ignore:.*tasks")
@pytest.mark.parametrize("other_job", [is_refused, loses_a_worker, is_abandoned])
def test_a_job_outlasts_the_end_of_another(tmp_path, other_job):
    def work():
        (tmp_path / "begun").touch()
        while not (tmp_path / "go on").exists():
            time.sleep(0.05)
        return "done"

    with ThreadPoolExecutor(1) as threads:
        job = threads.submit(run, delayed(work)())
        try:
            wait_until(lambda: job.done() or (tmp_path / "begun").exists())
            other_job()
        finally:
            (tmp_path / "go on").touch()
        assert job.result() == ["done"]


def test_the_next_job_takes_over_idle_workers_unless_they_are_gone():
    (first,) = run(delayed(os.getpid)())
    started = {child.pid for child in psutil.Process().children()}
    assert run(delayed(os.getpid)())[0] in started
    psutil.Process(first).kill()
    wait_until(lambda: not psutil.pid_exists(first))
    assert run(delayed(abs)(-1)) == [1]
