"""optbinning's `Scorecard`. It gives chances by its regression, and points by a table that may be rounded."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from contest_core.models.decision import Points
from contest_core.models.foreign.adapters import Estimator
from contest_core.schema import Array


class OptimalCard(Estimator):
    kind = "optbinning"

    @property
    def inputs(self) -> list[str]:
        return list(self.model.binning_process_.variable_names)

    @property
    def classes(self) -> list[Any]:
        return self.model.estimator_.classes_.tolist()

    @property
    def prepares_its_table(self) -> bool:
        return True

    def opened(self) -> tuple[list[Any], Any]:
        return [self._weights_of_evidence], self.model.estimator_

    def _weights_of_evidence(self, frame: Any) -> Any:
        card = self.model
        return card.binning_process_.transform(frame, None, card._metric_special, card._metric_missing)

    def dump(self) -> bytes:
        return b""


@dataclass(eq=False, kw_only=True)
class OptimalPoints(OptimalCard):
    """The same card where its points decide. Its chance of repayment is the one that they stand for."""

    scale: Points

    @property
    def classes(self) -> list[Any]:
        return ["bad", "good"]

    def predict(self, frame: Any) -> Array:
        return self.chances(np.asarray(self.model.score(frame), float))

    def chances(self, points: Array) -> Array:
        return 1 / (1 + np.exp((self.scale.even - points) / self.scale.per_log_odds))

    def opened(self) -> tuple[list[Any], Any]:
        return [self._points_by_variable], None

    def _points_by_variable(self, frame: Any) -> Array:
        places = self.model.binning_process_.transform(frame, "indices", "empirical", "empirical")
        table = self.model.table()
        return np.column_stack([table.Points[table.Variable == name].to_numpy()[places[name]] for name in places])
