"""How numba compiles Contest's loops, and keeps them on disk."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

from filelock import FileLock
from numba import njit
from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., Any])

#: All files with compiled loops.
SOURCES = (
    "explainers/counterfactual/bisection.py",
    "explainers/counterfactual/branch_and_bound.py",
    "explainers/counterfactual/spans.py",
    "models/growing/boosting_kernel.py",
    "models/growing/forest_kernel.py",
    "models/growing/heap.py",
    "models/kernels.py",
    "models/leaf_bits.py",
    "models/machine_code.py",
    "models/symmetric_kernel.py",
)
_PACKAGE = Path(__file__).parents[1]
_EDITION = hashlib.sha256(b"".join((_PACKAGE / name).read_bytes() for name in SOURCES)).hexdigest()[:8]


def compiled(function: F, signature: str | None = None) -> F:
    """A loop that Python calls. Its files on disk are named after all the sources, so no other version's are opened.

    numba itself unpickles an old index before it looks at its age, which fails once a type has been renamed. Nor does
    it notice a change to a helper in another file.
    """
    function.__qualname__ += f"_{_EDITION}"
    return cast(F, njit(signature, cache=True, nogil=True)(function))


def slow_to_compile(function: F) -> F:
    """A compiled loop that no other one calls. Of several processes, one compiles it and the rest wait."""
    loop: Any = compiled(function)
    if loop is function:  # NUMBA_DISABLE_JIT
        return function
    load_or_compile = loop.compile

    def in_turn(signature: object) -> object:
        with FileLock(Path(loop.stats.cache_path, f"{function.__module__}.lock")):
            return load_or_compile(signature)

    loop.compile = in_turn
    return loop


def helper(function: F) -> F:
    """A part of compiled loops, which gets no entry from Python and no files of its own."""
    return register_jitable(no_cfunc_wrapper=True)(function)


def is_on_disk(loop: Any) -> bool:
    """Whether some process has compiled today's version of it. With numba switched off, there is nothing to compile."""
    return not hasattr(loop, "stats") or any(Path(loop.stats.cache_path).glob(f"*.{loop.__qualname__}-*.nbc"))
