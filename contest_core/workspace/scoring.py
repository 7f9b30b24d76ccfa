"""Decisions for many people at once, without explanations."""

from typing import Any

import numpy as np

from contest_core.datasets.applicants import People
from contest_core.models.decision import points_of
from contest_core.workspace.deployment import Deployment


def score_columns(deployment: Deployment, people: People, threshold: float) -> dict[str, Any]:
    made = deployment.others.deciding(threshold).decisions(people.rows)
    scale = points_of(deployment.model)
    plain = ("probability_good", "approved", "threshold", "model", "outcome")
    columns = {"id": people.ids} | {name: [getattr(decision, name) for decision in made] for name in plain}
    columns["rules"] = [";".join(rule.name for rule in decision.rules) for decision in made]
    if deployment.spec.product:
        columns["product"] = [deployment.spec.product] * len(made)
    if scale:
        columns["points"] = scale.of(np.array(columns["probability_good"])).tolist()
    return columns
