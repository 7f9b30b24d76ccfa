"""Who gets a file that a page has made."""

from pathlib import Path

import pytest
from starlette.applications import Starlette
from starlette.testclient import TestClient

from contest_core.desk.access import demo
from contest_core.desk.casework import downloads
from contest_core.errors import DeniedError
from contest_core.ui import cookies, parcels, session
from contest_core.wording import Text
from tests.pages import Visitor

ROOT = Path(__file__).parents[2]
SECRET = "s" * 43


@pytest.fixture
def officer(folder, monkeypatch):
    monkeypatch.setattr(session, "browser", lambda: SECRET)
    return Visitor().open("queue").click("Go on as demo officer 1")


def fetch(ticket, secret=SECRET):
    client = TestClient(Starlette(routes=[parcels.ROUTE]), cookies={cookies.VISITOR: secret})
    return client.get(f"/download/{ticket}")


def test_a_file_outlasts_later_runs_and_goes_only_to_the_browser_that_asked(officer):
    parcel = officer.download("download-queue.csv")
    officer.run()
    assert fetch(parcel.ticket, "o" * 43).status_code == 404
    assert fetch(parcel.ticket, "").status_code == 404
    assert fetch("another ticket").status_code == 404
    response = fetch(parcel.ticket)
    assert b"reference" in response.content
    assert response.headers["content-disposition"] == "attachment; filename*=utf-8''queue.csv"
    assert response.headers["cache-control"] == "no-store"


def test_a_file_is_refused_once_somebody_else_is_at_the_browser(officer):
    parcel = officer.download("download-queue.csv")
    demo.take_role(session.workspace(), SECRET, "applicant")
    assert fetch(parcel.ticket).status_code == 404


def test_a_file_expires(officer):
    parcel = officer.download("download-queue.csv")
    parcel.made -= parcels.SECONDS + 1
    assert fetch(parcel.ticket).status_code == 404
    assert officer.run().app.session_state["parcels"] == {}


def test_a_file_that_is_refused_says_why_on_the_page_once(officer, monkeypatch):
    def refuse(*_):
        raise DeniedError(Text("desk.code-expired"))

    monkeypatch.setattr(downloads, "queue_csv", refuse)
    assert Text("desk.code-expired") in officer.click("download-queue.csv").text
    assert Text("desk.code-expired") not in officer.run().text


def test_no_page_uses_streamlits_own_download_button():
    sources = [*ROOT.glob("contest_core/**/*.py"), *ROOT.glob("pages/**/*.py")]
    assert [path.name for path in sources if "download_button" in path.read_text("utf-8")] == []
