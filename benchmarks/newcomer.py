"""From a fresh clone to the first verdict, against the first release: `python -m benchmarks.newcomer`."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks.common import print_table

_RELEASE = "961453a"
#: What `make run` installs, and then all that a verdict needs: the model, its rivals and the compiled loops.
_STEPS = ("make .venv/.app", ".venv/bin/contest assess --row 929 --home home")


def seconds(commit: str) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        cold = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
        cold |= {"PIP_NO_CACHE_DIR": "1", "UV_CACHE_DIR": f"{folder}/cache"}
        subprocess.run(["git", "clone", "-q", Path(__file__).parents[1], folder], check=True)
        subprocess.run(["git", "checkout", "-q", commit], cwd=folder, check=True)
        times = []
        for step in _STEPS:
            start = time.perf_counter()
            subprocess.run(step.split(), cwd=folder, env=cold, check=True, capture_output=True)
            times.append(time.perf_counter() - start)
        return times


if __name__ == "__main__":
    runs = {commit: seconds(commit) for commit in (_RELEASE, "HEAD")}
    rows = [[name, *map(round, run), f"{sum(run) / sum(runs[_RELEASE]):.0%}"] for name, run in runs.items()]
    print_table("Seconds", ["Commit", "Install", "First verdict", "Of the release's"], rows)
