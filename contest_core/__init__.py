"""Contest: are there grounds to overturn a model's refusal of a loan?

Only `__version__` and the names in `__all__` are public.
"""

from typing import TYPE_CHECKING, Any

from contest_core.errors import InputError

if TYPE_CHECKING:
    from contest_core.api import Assessment, Workspace, create_workspace, open_workspace

__version__ = "0.3.0"
__all__ = ["Assessment", "InputError", "Workspace", "create_workspace", "open_workspace"]


def __getattr__(name: str) -> Any:
    """Load the engine on first use, so that `contest --help` starts at once."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from contest_core import api

    return getattr(api, name)
