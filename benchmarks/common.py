"""Timing and tables."""

import os
import platform
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")
#: Models are trained once and kept here between runs. Answers are never kept.
HOME = Path(os.environ.get("CONTEST_BENCHMARK_HOME") or Path(__file__).parents[1] / "build" / "benchmark-home")
LARGE_MODELS = HOME.with_name(f"{HOME.name}-large.joblib")


def timed(work: Callable[[], T]) -> tuple[T, float]:
    """The result, and the CPU seconds that this process spent on it."""
    start = time.process_time()
    return work(), time.process_time() - start


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n### {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)


def machine() -> str:
    return f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"
