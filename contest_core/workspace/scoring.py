"""Decisions for many people at once, without explanations."""

from typing import Any

from contest_core.datasets.applicants import People
from contest_core.models import DecisionModel, approves
from contest_core.models.decision import points_of
from contest_core.workspace.deployment import Deployment


def score_columns(deployment: Deployment, people: People, threshold: float) -> dict[str, Any]:
    scores = DecisionModel(deployment.model, threshold).score(people.rows)
    scale = points_of(deployment.model)
    return {
        "id": people.ids,
        "probability_good": scores.tolist(),
        "approved": approves(scores, threshold).tolist(),
        "threshold": [threshold] * len(scores),
        "model": [deployment.model.fingerprint] * len(scores),
    } | ({"points": scale.of(scores).tolist()} if scale else {})
