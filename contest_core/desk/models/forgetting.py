"""Take the rows of erased disputes out of what saved candidates learn from."""

import numpy as np
import sqlalchemy as sa

from contest_core.store import models, versions
from contest_core.store.tables import cases, log
from contest_core.workspace.deployment import TRAINING, UNKNOWN_CASE, pack_training
from contest_core.workspace.folder import WorkspaceFolder

QUEUED = "queued for the fairness review"


def forget_erased(workspace: WorkspaceFolder, connection: sa.Connection) -> None:
    """Call this while writing, so that no two rewrite one file. No model changes, since each decided as it is."""
    queued = sa.exists().where(log.c.subject == cases.c.reference, log.c.action == QUEUED)
    if not (erased := set(connection.scalars(sa.select(cases.c.reference).where(cases.c.data.is_(None), queued)))):
        return
    for name in versions.names(workspace.models):
        if (path := workspace.models / name / TRAINING).exists():
            deployment = workspace.deployment(name)
            space = deployment.training
            origins = deployment.origins
            kept = np.array([origin not in erased and origin != UNKNOWN_CASE for origin in origins])
            if not kept.all():
                models.save(path, pack_training(space.rows[kept], space.repaid[kept], origins[kept]))
