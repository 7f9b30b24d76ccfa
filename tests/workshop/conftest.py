import pytest

from contest_core.workshop.lessons import simulated_lender as world
from contest_core.workspace.folder import WorkspaceFolder
from tests.workshop.school import School


@pytest.fixture
def shared_models(home, folder, monkeypatch):
    """The briefs and the lessons' refusals are kept for each loaded model, so all tests use the same loaded ones."""
    standard = home.deployment()
    lender = world.simulated_lender(home)
    load = WorkspaceFolder._open

    def shared(workspace, name):
        return standard if (workspace.path, name) == (folder, standard.name) else load(workspace, name)

    monkeypatch.setattr(WorkspaceFolder, "_open", shared)
    monkeypatch.setattr(world, "simulated_lender", lambda _: lender)


@pytest.fixture
def school(folder, shared_models):
    return School(folder)
