"""A fitted statsmodels regression of a yes-or-no outcome, made from a formula or from a table."""

import re
from functools import cached_property
from types import SimpleNamespace
from typing import Any

import numpy as np

from contest_core.models.foreign.adapters import Foreign
from contest_core.schema import Array


class Statsmodels(Foreign):
    """`model` is what `fit` gave."""

    kind = "statsmodels"

    @property
    def _formula(self) -> str | None:
        return getattr(self.model.model, "formula", None)

    @property
    def _past(self) -> Any:
        """The table that a formula was applied to."""
        return self.model.model.data.frame

    @cached_property
    def _constant(self) -> int | None:
        """The place of the column of ones that `add_constant` made."""
        return self.model.model.data.const_idx

    @cached_property
    def inputs(self) -> list[str] | int:
        if self._formula:
            right = str(self._formula).partition("~")[2]
            return [name for name in self._past if re.search(rf"(?<![\w.]){re.escape(str(name))}(?![\w(])", right)]
        names = [str(name) for at, name in enumerate(self.model.model.exog_names) if at != self._constant]
        if isinstance(self.model.params, np.ndarray):  # it was given no names
            return len(names)
        return names

    @property
    def vocabularies(self) -> list[list[Any]]:
        if not self._formula:
            return []
        texts = self._past[self.inputs].select_dtypes(exclude=["number", "bool"])
        return [texts[name].dropna().unique().tolist() for name in texts]

    def opened(self) -> tuple[list[Any], Any]:
        return [self._design], SimpleNamespace(coef_=np.array([self.model.params]), intercept_=[0.0])

    def _design(self, frame: Any) -> Array:
        if self._formula:
            return np.asarray(self.model._transform_predict_exog(frame)[0], float)
        if self._constant is None:
            return np.asarray(frame, float)
        return np.insert(np.asarray(frame, float), self._constant, 1.0, axis=1)

    def predict(self, frame: Any) -> Array:
        if self._formula:
            return np.asarray(self.model.predict(frame), float)
        return np.asarray(self.model.predict(self._design(frame)), float)
