"""The libraries that a server must import before it has threads.

Plotly uses pandas and Pillow as soon as they appear in `sys.modules`, even while another thread still imports them.
Two threads that enter scikit-learn or SciPy by different modules can each find the other's half done.
"""

from importlib import import_module

_SHARED = (
    "holidays",
    "numba",
    "pandas",
    "PIL.Image",
    "pyarrow",
    "scipy.optimize",
    "scipy.spatial",
    "scipy.special",
    "sklearn.ensemble",
    "sklearn.impute",
    "sklearn.linear_model",
    "sklearn.metrics",
    "sklearn.model_selection",
    "sklearn.pipeline",
)


def import_shared() -> None:
    for name in _SHARED:
        import_module(name)
