"""What a lender chooses to show an applicant. The reasons, the record, the three grounds and the way to dispute are
always shown, so they have no switch."""

from contest_core.schema import Frozen


class Disclosure(Frozen):
    threshold: bool = True
    score: bool = True
    counterfactuals: bool = True
    lime: bool = True
    anchor: bool = True


EVERYTHING = Disclosure()
