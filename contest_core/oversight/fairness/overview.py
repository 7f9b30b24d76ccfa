"""One model's gaps on the test rows, and the proxies of each protected field."""

from dataclasses import dataclass

import numpy as np

from contest_core.desk.acting import STAFF, Desk, allowed
from contest_core.fairness import groups as grouping
from contest_core.fairness.gaps import Gap, GapName, gaps
from contest_core.fairness.proxies import Proxies, proxies
from contest_core.intervals import Share
from contest_core.schema import Flags, Space


@dataclass(frozen=True)
class Comparison:
    title: str
    #: How many are approved, of the deprived and of the favoured.
    approved: tuple[Share, Share]
    gaps: dict[GapName, Gap]


@dataclass(frozen=True)
class FairnessOverview:
    comparisons: dict[str, Comparison]
    proxies: dict[str, Proxies | None]


def compare(groups: grouping.Groups, test: Space, approved: Flags) -> dict[str, Comparison]:
    found = {}
    for key, sides in grouping.comparisons(groups, test.schema, test.rows).items():
        deprived, favoured = (Share(int(approved[s].sum()), int(s.sum())) for s in (sides.deprived, sides.favoured))
        five = gaps(sides, test.repaid, approved, np.random.default_rng(0))
        found[key] = Comparison(grouping.title(key, groups, test.schema), (deprived, favoured), five)
    return found


@allowed(*STAFF)
def of_active(desk: Desk, groups: grouping.Groups) -> FairnessOverview:
    deployment = desk.workspace.deployment()
    groups = grouping.checked(groups, deployment.space)
    data = deployment.dataset
    everyone = data.space(np.concatenate(data.split))
    return FairnessOverview(
        compare(groups, deployment.test, deployment.others.test_approvals()),
        {group.field: proxies(group, everyone, deployment.inputs) for group in groups},
    )
