"""Data sets of past applications, and reading people's tables."""

from contest_core.datasets.dataset import Dataset, ModelSpec, built_in, load_dataset

__all__ = ["Dataset", "ModelSpec", "built_in", "load_dataset"]
