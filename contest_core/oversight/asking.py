"""Which held-back fields are worth asking an applicant for."""

from collections import Counter
from collections.abc import Iterable

from contest_core.schema import Array, Frozen
from contest_core.workspace.deployment import Deployment


class Asked(Frozen):
    """What one field alone would have done, if every refused person had proven it."""

    field: str
    label: str
    #: The refusals that it overturns, of people who repaid and of people who did not.
    rightly: int
    wrongly: int


def ranked(refusals: Iterable[tuple[Deployment, Array, bool]]) -> list[Asked]:
    """Each refusal is a model, a record that it never learned from, and whether the loan was repaid."""
    labels: dict[str, str] = {}
    overturned = Counter[tuple[str, bool]]()
    for deployment, row, repaid in refusals:
        spec = deployment.spec
        for name in spec.evidence:
            labels[name] = deployment.schema[name].label
            if not deployment.others.unlike("retrained", spec.threshold):
                overturns = deployment.others.retrained.would_overturn(row[None], [name], spec.threshold)
                overturned[name, bool(repaid)] += int(overturns[0])
    found = [
        Asked(field=name, label=label, rightly=overturned[name, True], wrongly=overturned[name, False])
        for name, label in labels.items()
    ]
    return sorted(found, key=lambda asked: (-asked.rightly, asked.wrongly))
