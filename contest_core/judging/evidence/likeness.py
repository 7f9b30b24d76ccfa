"""Whether other models can stand for an imported one: as skilled on the test rows, and approving as many."""

import numpy as np

from contest_core.judging.evidence.track_record import TrackRecord, auc_gap
from contest_core.models import approves
from contest_core.models.process import TOLERANCE
from contest_core.schema import Array
from contest_core.wording import Text

#: A gap in approvals counts from this part of the model's refusals, or of its approvals if those are fewer.
_APPROVALS = 0.1
#: A gap in the share of right decisions counts from this size.
_ACCURACY = 0.02


def _beyond(differences: Array, allowed: float) -> bool:
    """Whether the mean of these paired differences is above `allowed`, and above zero by more than chance."""
    return bool(differences.mean() > max(allowed, 1.96 * differences.std() / np.sqrt(len(differences))))


def other_approvals(record: TrackRecord, threshold: float) -> str:
    own = approves(record.deployed, threshold)
    theirs = approves(record.rivals, threshold).mean(axis=0)
    allowed = _APPROVALS * min(own.mean(), 1 - own.mean())
    if not (_beyond(theirs - own, allowed) or _beyond(own - theirs, allowed)):
        return ""
    return Text(
        "grounds.unlike.lenient" if theirs.mean() > own.mean() else "grounds.unlike.strict",
        theirs=float(theirs.mean()),
        count=len(own),
        own=float(own.mean()),
    )


def less_skill(record: TrackRecord, threshold: float) -> str:
    own = approves(record.deployed, threshold) == record.repaid
    theirs = (approves(record.rivals, threshold) == record.repaid).mean(axis=0)
    if _beyond(own - theirs, _ACCURACY):
        return Text("grounds.unlike.accuracy", theirs=float(theirs.mean()), count=len(own), own=float(own.mean()))
    middle = np.argsort(record.rival_aucs)[len(record.rivals) // 2]
    gap, low, _ = auc_gap(record.deployed, record.rivals[[middle]], record.repaid)
    if gap > TOLERANCE and low > 0:
        return Text("grounds.unlike.skill", theirs=float(record.rival_aucs[middle]), own=record.deployed_auc)
    return ""
