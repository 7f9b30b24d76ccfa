"""What the first visitor after a start would wait for. It is done on test borrowers, and nothing of it is stored."""

from importlib import import_module

from contest_core.inquiry.account import Account
from contest_core.inquiry.assessment import assessment
from contest_core.journey import examples
from contest_core.workspace.deployment import Deployment
from contest_core.workspace.folder import WorkspaceFolder, shared

_FIRST_PAGES = ("applicant.examples", "applicant.further", "dashboard.screen")


def warm_up() -> None:
    workspace = shared()
    for name in _FIRST_PAGES:
        import_module(f"contest_core.ui.{name}")
    with workspace.database.reading():
        pass
    for name in dict.fromkeys([workspace.active, *workspace.products.values()]):
        _rehearse(workspace, workspace.deployment(name))
    if workspace.mode == "demo" and not _is_costly(workspace.deployment()):
        examples.examples(workspace)


def _is_costly(deployment: Deployment) -> bool:
    """Such a model may ask a service, which must get no calls that nobody asked for."""
    return getattr(deployment.model, "is_costly", False)


def _rehearse(workspace: WorkspaceFolder, deployment: Deployment) -> None:
    """Missing rivals are left to the first page that needs them, which shows their progress."""
    if _is_costly(deployment):
        return
    for inquiry in examples.refused_test_applicants(workspace, deployment)[:1]:
        if deployment.panels.missing():
            _ = inquiry.explanations.reasons, inquiry.explanations.surrogate, inquiry.alternatives.of_any_kind
        else:
            assessment(Account(inquiry))
