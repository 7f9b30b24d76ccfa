"""The peer: explainerdashboard's what-if page, on the same forest and the same test rows.

`python -m benchmarks.dashboard FILE PORT` serves an explainer that `prepare` has saved, with its SHAP values.
"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from contest_core.workspace.deployment import Deployment


def prepare(deployment: "Deployment", path: Path) -> None:
    import numpy as np
    import pandas as pd
    from explainerdashboard import ClassifierExplainer

    from contest_core.models.training import fitted

    encoder = deployment.fitting.encoder(deployment.fields)
    names = [f"{deployment.schema.names[entry.column]}_{at}" for at, entry in enumerate(encoder.inputs)]
    groups = {deployment.schema.names[entry.column] for entry in encoder.inputs if entry.by_level}
    training, test = (
        pd.DataFrame(encoder.transform(s.rows), columns=names) for s in (deployment.space, deployment.test)
    )
    forest = fitted(deployment.fitting.recipe, training, deployment.space.repaid.astype(int))
    if not np.allclose(forest.predict_proba(test)[:, 1], deployment.others.test_scores):
        raise RuntimeError("The peer's forest is not the deployed one.")
    explainer = ClassifierExplainer(forest, test, deployment.test.repaid.astype(int), cats=sorted(groups))
    explainer.calculate_properties(include_interactions=False)
    explainer.dump(path)


def serve(path: str, port: int) -> None:
    import waitress
    from explainerdashboard import ClassifierExplainer, ExplainerDashboard
    from explainerdashboard.custom import WhatIfComposite

    dashboard = ExplainerDashboard(ClassifierExplainer.from_file(path), WhatIfComposite, index="0")
    waitress.serve(dashboard.flask_server(), host="127.0.0.1", port=port, _quiet=True)


if __name__ == "__main__":
    serve(sys.argv[1], int(sys.argv[2]))
