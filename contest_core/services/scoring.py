"""Decisions for many people at once, without explanations."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from contest_core.models import DecisionModel, approves
from contest_core.schema import Applicant
from contest_core.services.deployment import Deployment


def score_columns(deployment: Deployment, applicants: Sequence[Applicant], threshold: float) -> dict[str, Any]:
    model = DecisionModel(deployment.model, threshold)
    scores = model.score(np.array([deployment.schema.encode(applicant.values) for applicant in applicants]))
    return {
        "id": [applicant.id for applicant in applicants],
        "probability_good": scores.tolist(),
        "approved": approves(scores, threshold).tolist(),
        "threshold": [threshold] * len(scores),
        "model": [deployment.model.fingerprint] * len(scores),
    }
