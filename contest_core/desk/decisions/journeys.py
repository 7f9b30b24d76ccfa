"""The journey of an applicant who has one given decision."""

from collections.abc import Callable
from functools import partial

from contest_core.desk.acting import Desk, allowed
from contest_core.desk.decisions import stored_decisions, what_ifs
from contest_core.explainers.options import Options
from contest_core.journey.journey import Given, Journey
from contest_core.judging.grounds import Claims
from contest_core.judging.grounds.inquiry import Inquiry
from contest_core.models import Outcome
from contest_core.schema import Applicant
from contest_core.workspace.folder import WorkspaceFolder


@allowed("applicant")
def journey_by_code(desk: Desk) -> Journey:
    """For the decision that their access code opens, with a limit on what-if queries."""
    decided = stored_decisions.own(desk)
    return journey_about(decided, desk, decided.particulars.name, partial(what_ifs.ask, desk))


def inquiry_about(workspace: WorkspaceFolder, decided: stored_decisions.Decided) -> Inquiry:
    """With the model and threshold that decided, and no claim."""
    deployment = workspace.decider(decided.model_name, decided.decision.model)
    applicant = Applicant(decided.record, decided.application)
    options = Options(threshold=decided.decision.threshold, neighbourhood=workspace.settings.neighbourhood)
    return Inquiry(
        deployment,
        workspace.settings,
        applicant,
        Claims(),
        options,
        recorded=_recorded(decided),
        own_reasons=decided.particulars.reasons,
    )


def _recorded(decided: stored_decisions.Decided) -> bool | None:
    return None if decided.outcome == Outcome.REFERRED else decided.approved


def journey_about(
    decided: stored_decisions.Decided, desk: Desk, name: str, ask: Callable[[str], int | None] | None = None
) -> Journey:
    model = desk.workspace.decider(decided.model_name, decided.decision.model).name
    applicant = Applicant(decided.record, decided.application)
    particulars = decided.particulars.in_words()
    threshold = decided.decision.threshold
    given = Given(applicant, model, threshold, _recorded(decided), name, particulars, ask, decided.particulars.reasons)
    return Journey(desk.workspace, desk.actor.id, desk.drafts, given)
