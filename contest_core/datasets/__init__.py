"""Data sets of past applications, and reading people's tables."""

from contest_core.datasets.dataset import Dataset, built_in, load_dataset
from contest_core.datasets.description import Description, ModelSpec
