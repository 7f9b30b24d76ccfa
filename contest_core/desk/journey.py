"""The journey of an applicant who has one given decision."""

from collections.abc import Callable
from functools import partial

from contest_core.desk import decisions
from contest_core.desk.access import Desk, allowed
from contest_core.inquiry.journey import Given, Journey
from contest_core.schema import Applicant


@allowed("applicant")
def journey_by_code(desk: Desk) -> Journey:
    """For the decision that their access code opens, with a limit on what-if queries."""
    decided = decisions.own(desk)
    return journey_about(decided, desk, decided.particulars.name, partial(decisions.ask, desk))


def journey_about(
    decided: decisions.Decided, desk: Desk, name: str, ask: Callable[[str], int | None] | None = None
) -> Journey:
    model = desk.workspace.decider(decided.model_name, decided.decision.model).name
    applicant, particulars = Applicant(decided.record, decided.application), decided.particulars.in_words()
    given = Given(applicant, model, decided.decision.threshold, decided.approved, name, particulars, ask)
    return Journey(desk.workspace, desk.actor.id, desk.drafts, given)
