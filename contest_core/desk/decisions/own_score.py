"""Hold the score that a loan system sends with one decision against the model's."""

import numpy as np

from contest_core.errors import InputError
from contest_core.models.decision import Decision
from contest_core.models.parity import differing_points, reproduces
from contest_core.wording import Text


def check(decision: Decision, score: float, model: str) -> None:
    """`score` is in points for a scorecard. For any other model it may be on any scale that a file's may be."""
    ours = decision.probability_good
    if decision.scale:
        points = float(decision.scale.of(ours))
        if differing_points(np.array([points]), np.array([score])):
            raise InputError(
                Text("scorecards.sent-points-differ", field="score", model=model, theirs=score, ours=points)
            )
    elif not reproduces(ours, score):
        raise InputError(Text("scorecards.sent-score-differs", field="score", model=model, theirs=score, ours=ours))
