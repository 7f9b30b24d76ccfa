"""What a server does before it says that it is ready."""

import threading

import pytest
from fastapi.testclient import TestClient

from contest_core import create_workspace
from contest_core.journey import examples
from contest_core.store import tables
from contest_core.ui import warming
from contest_core.web import starting
from contest_core.web.application import application
from contest_core.workspace.folder import shared
from tests.models.credit_team import TABLE
from tests.models.test_service import Service
from tests.web.neighbours import eventually


@pytest.mark.parametrize("fails", [False, True])
def test_health_is_503_until_warming_up_has_ended(folder, fails):
    may_end = threading.Event()

    def warm_up():
        may_end.wait()
        if fails:
            raise KeyError

    api = TestClient(application)
    starting.begin(warm_up)
    early = api.get("/health")
    may_end.set()
    assert early.status_code == 503
    assert "warming up" in early.json()["detail"]
    assert eventually(lambda: api.get("/health").is_success)


def test_the_first_page_finds_its_examples_ready_and_nothing_is_stored(folder, monkeypatch):
    warming.warm_up()
    monkeypatch.delattr(examples, "refused_test_applicants")
    assert examples.examples(shared())[0]
    assert not shared().database.holds(tables.log, tables.decisions, tables.cases)
    assert not shared().drafts.exists()


@pytest.mark.filterwarnings("ignore")
def test_a_model_that_may_be_a_service_is_not_called(tmp_path, few_rivals, monkeypatch):
    service = Service()
    workspace = create_workspace(TABLE, target="bad", good=0, model=service, categories="region", home=tmp_path)
    monkeypatch.setattr(warming, "shared", lambda: workspace._home)
    service.calls = 0
    warming.warm_up()
    assert service.calls == 0
