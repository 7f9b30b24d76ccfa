import re
from datetime import timedelta
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import quote

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from starlette.applications import Starlette
from starlette.testclient import TestClient

from contest_core import web
from contest_core.desk.access import keys
from contest_core.desk.casework import records
from contest_core.desk.decisions import batches
from contest_core.desk.models import model_versions
from contest_core.desk.upkeep import admin
from contest_core.web import guards
from contest_core.web.accepting import preferred
from contest_core.web.application import application
from contest_core.workspace import folder as folders
from tests.lender import history
from tests.notices import give_details
from tests.office import Office

on_sqlite = pytest.mark.parametrize("office", ["sqlite"], indirect=True)
SERVER = Starlette(routes=[web.ROUTE])
#: Written down apart from the code.
SCOPES = {
    "POST /decisions": "decisions",
    "GET /decisions/{id}": "decisions read",
    "GET /decisions/{id}/notice": "decisions read",
    "POST /assessments": "decisions read",
    "POST /cases": "cases",
    "GET /cases": "cases read",
    "GET /cases/{reference}": "cases read",
    "GET /cases/{reference}/letter": "cases read",
    "GET /metrics": "read",
    "GET /health": "decisions cases read none",
}


@pytest.fixture
def connect(office, folder, monkeypatch):
    monkeypatch.setenv("CONTEST_MODE", "desk")
    monkeypatch.setattr(guards, "_allowance", {})
    monkeypatch.setitem(folders._opened, folder, office.workspace)

    def with_key(*scopes):
        key = {"Authorization": f"Bearer {keys.add(office.operator, '-'.join(scopes), scopes)}"} if scopes else {}
        return TestClient(SERVER, "http://127.0.0.1/api/v1", headers=key)

    return with_key


@pytest.fixture
def record(german):
    return dict(german.applicant(735).values)


def refused(answer, status):
    assert answer.status_code == status, answer.text
    assert answer.headers["content-type"] == "application/problem+json", answer.text
    assert answer.json()["status"] == status
    return [fault["field"] for fault in answer.json()["errors"]]


@on_sqlite
def test_every_route_against_every_scope(office, connect, record):
    paths = connect().get("/openapi.json").json()["paths"]
    assert {f"{method.upper()} {path}" for path in paths for method in paths[path]} == SCOPES.keys()
    manual = (Path(__file__).parents[2] / "docs" / "integrating.md").read_text()
    assert set(re.findall(r"\| `((?:GET|POST) \S+)`", manual)) == SCOPES.keys()
    case = office.decide(office.file(office.applicant(929), name="Secret name"), "upheld")
    office.code(735)
    give_details(office)
    bodies = {"/decisions": {"id": "A", "record": record}, "/assessments": {"record": record}}
    for scope in ("none", "decisions", "cases", "read"):
        api = connect(*{scope} - {"none"})
        api.cookies["contest_session"] = office.entry(929)
        for route, scopes in SCOPES.items():
            method, path = route.format(id=735, reference=case.reference).split()
            answer = api.request(
                method, path, json=bodies.get(path, {"application": "735"}) if method == "POST" else None
            )
            if scope in scopes.split():
                assert answer.is_success, (scope, route, answer.text)
            else:
                refused(answer, 401 if scope == "none" else 403)
    assert "access_code" not in api.get("/decisions/735").json()
    assert api.get("/decisions/735/notice", headers={"Accept": "application/json"}).json()["access_code"] is None
    assert 'contest_cases{status="upheld"} 1.0' in (figures := api.get("/metrics").text)
    assert not re.search(f"{case.reference}|Secret", figures)
    keys.revoke(office.operator, "read")
    refused(api.get("/cases"), 401)


def test_a_field_that_may_be_blank_must_still_be_sent(init, folder, monkeypatch):
    assert init()[0] == 0
    office = Office(folder)
    record = {name: history()[name].dropna().tolist()[0] for name in history().columns}
    monkeypatch.setenv("CONTEST_MODE", "desk")
    monkeypatch.setitem(folders._opened, folder, office.workspace)
    record = {name: record[name] for name in office.workspace.deployment().fields if name != "Debt ratio"}
    key = {"Authorization": f"Bearer {keys.add(office.operator, 'loans', ['decisions'])}"}
    api = TestClient(SERVER, "http://127.0.0.1/api/v1", headers=key)
    answer = api.post("/decisions", json={"id": "A", "record": record})
    assert refused(answer, 422) == ["Debt ratio"]
    assert "null" in answer.text
    assert api.post("/decisions", json={"id": "A", "record": record | {"Debt ratio": None}}).status_code == 201
    record["Debt ratio"] = None
    (warning,) = api.post("/decisions", json={"id": "B", "record": record | {"Income": -5e6}}).json()["warnings"]
    assert "-5,000,000" in warning
    assert "too many digits" in api.post("/decisions", json={"id": "C", "record": record | {"Income": 1e308}}).text


@on_sqlite
def test_repeats_conflicts_and_faults(office, connect, record, workspace):
    api = connect("decisions", "cases")
    body = {"id": "A", "record": record}
    once = {"Idempotency-Key": "1"}
    first = api.post("/decisions", json=body, headers=once).json()
    alone = workspace.assess(735)
    assert first["decision"] == alone["decision"]
    assert [(r["field"], r["effect"]) for r in first["reasons"]] == [
        (r["field"], r["effect"]) for r in alone["reasons"][:4]
    ]
    model_versions.activate(office.operator, "paper-deep")
    assert api.post("/decisions", json=body).json() == first == api.get("/decisions/A").json()
    model_versions.activate(office.operator, "standard")
    other = body | {"record": record | {"age": 50}}
    refused(api.post("/decisions", json=other), 409)
    assert refused(api.post("/decisions", json=body | {"id": "B"}, headers=once), 422) == ["Idempotency-Key"]
    assert connect("decisions").post("/decisions", json=body | {"id": "B"}, headers=once).status_code == 201
    for cells, field in [
        ({"age": "old"}, "age"),
        ({"age": [1]}, "age"),
        ({"age": 10**400}, "age"),
        ({"agee": 3}, "agee"),
    ]:
        assert refused(api.post("/decisions", json={"id": "C", "record": record | cells}), 422) == [field]
    assert refused(api.post("/decisions", json={"record": record}), 422) == ["id"]
    assert refused(api.post("/assessments", json={"record": record, "rules": "rules.json"}), 422) == ["rules"]
    assert refused(api.post("/cases", json={"application": "A", "received": "2999-01-01"}), 422) == ["received"]
    refused(api.post("/cases", json={"application": "A", "statement": "\0"}), 422)
    refused(api.post("/decisions", content=b'{"id": "\\ud800"}'), 400)
    refused(api.post("/decisions", content=iter([b" " * 600_000] * 2)), 413)
    refused(api.get("/decisions/C"), 404)

    approved = api.post("/decisions", json={"id": "D", "record": record | {"duration": 6}}).json()
    assert approved["decision"]["approved"]
    assert "access_code" not in approved
    refused(api.get("/decisions/D/notice"), 409)
    refused(api.post("/cases", json={"application": "D"}), 409)
    overruled = {"id": "D", "record": record | {"duration": 6}, "decision": "refused"}
    assert api.post("/decisions", json=overruled).json()["reasons"] == []
    give_details(office)
    assert "own reasons" in api.get("/decisions/D/notice").json()["detail"]
    assert api.post("/decisions", json=overruled | {"reasons": ["No address."]}).json()["reasons"] == [
        {"text": "No address."}
    ]

    filed = [api.post("/cases", json={"application": name}).json()["reference"] for name in "ABD"]
    earlier = str(office.first.today - timedelta(days=9))
    for other in ({"statement": "Again."}, {"received": earlier}, {"representative": "An adviser"}):
        refused(api.post("/cases", json={"application": "B"} | other), 409)
    refused(api.post("/decisions", json=body | {"decision": "approved"}), 409)
    assert [api.get("/decisions/A").json()[key] for key in ("version", "case", "case_status")] == [
        "standard",
        filed[0],
        "open",
    ]
    api.post("/decisions", json={"id": "E", "record": record})
    batch = batches.listing(office.operator)[0][0]
    batches.remove(office.operator, batch, "E")
    assert [api.get(f"/decisions/{name}").status_code for name in "DE"] == [200, 404]
    assert records.history(office.first, filed[0])[0].actor == "(key decisions-cases)"
    page = api.get("/cases?limit=2").json()
    rest = api.get(f"/cases?limit=2&cursor={page['next']}").json()
    assert [case["reference"] for case in page["items"] + rest["items"]] == filed[::-1]
    assert rest["next"] is None
    admin.erase(office.operator, filed[0])
    for answer in (
        api.get(f"/cases/{filed[0]}"),
        api.get("/decisions/A"),
        api.post("/decisions", json=body, headers=once),
    ):
        refused(answer, 410)


@on_sqlite
def test_the_rate_is_limited_for_each_key_and_the_demo_has_no_interface(office, connect, monkeypatch):
    admin.configure(office.operator, {"requests_per_minute": 10})
    monkeypatch.setattr(guards, "time", SimpleNamespace(monotonic=lambda: 0))
    other = connect("cases")
    answers = [api.get("/cases") for api in [connect("read")] * 11 + [other]]
    assert [answer.status_code for answer in answers] == [200] * 10 + [429, 200]
    assert answers[10].headers["Retry-After"] == "6"
    monkeypatch.setenv("CONTEST_MODE", "demo")
    refused(other.get("/cases"), 404)


@pytest.mark.parametrize("office", ["postgresql"], indirect=True)  # which refuses more values than SQLite
def test_no_generated_request_is_a_server_error(office, connect, record):
    admin.configure(office.operator, {"requests_per_minute": 10**6})
    api = connect("decisions", "cases", "read")
    statuses = set()
    office.code(735)
    schema = schemathesis.openapi.from_dict(application.openapi())
    for operation in (found.ok() for found in schema.get_all_operations()):

        def check(case):
            if isinstance(case.body, dict) and len(str(case.body)) % 2:  # or few would get past the first check
                case.body |= {
                    name: value for name, value in {"record": record, "application": "735"}.items() if name in case.body
                }
            sent = case.as_transport_kwargs(base_url="http://127.0.0.1/api/v1")
            try:
                request = api.build_request(
                    sent["method"], sent["url"], params=sent.get("params"), json=sent.get("json")
                )
            except (UnicodeError, ValueError, TypeError):
                return
            statuses.add((answer := api.send(request)).status_code)
            assert answer.status_code < 500

        modes = schemathesis.GenerationMode
        cases = operation.as_strategy(generation_mode=modes.POSITIVE) | operation.as_strategy(
            generation_mode=modes.NEGATIVE
        )
        quick = settings(
            max_examples=25,
            derandomize=True,
            deadline=None,
            database=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        quick(given(cases)(check))()
    assert {200, 404, 422} <= statuses


@on_sqlite
def test_every_id_that_is_taken_can_be_fetched(connect, record):
    api = connect("decisions")
    for name in ("7", "2026/7", "7/notice", "/7/", "7?#"):
        assert api.post("/decisions", json={"id": name, "record": record}).status_code == 201
        assert api.get(f"/decisions/{quote(name, safe='')}").json()["id"] == name
    assert refused(api.post("/decisions", json={"id": "7/../8", "record": record}), 422) == ["id"]
    assert refused(api.post("/decisions", json={"id": "8", "record": record, "dated": "0001-01-01"}), 422) == ["dated"]
    early = {"id": "8", "record": record, "bureau": {"date": "0001-01-01"}}
    assert refused(api.post("/decisions", json=early), 422) == ["bureau.date"]
    assert connect().head("/health").status_code == 200


@pytest.mark.parametrize(
    ("accept", "expected"),
    [
        ("", "pdf"),
        ("*/*", "pdf"),
        ("application/json, */*", "json"),
        ("application/pdf;q=0.1, application/json", "json"),
        ("application/json;q=0.5, application/*", "pdf"),
        ("application/pdf; q=0, */*;q=0.1", "json"),
        ("application/json;q=0", "pdf"),
    ],
)
def test_accept_counts_its_weights(accept, expected):
    assert preferred(accept, ["application/pdf", "application/json"]) == f"application/{expected}"


@on_sqlite
def test_a_product_means_the_same_to_a_decision_and_an_assessment(connect, record):
    client = connect("decisions")
    stored = client.post("/decisions", json={"id": "A", "record": record, "product": "car"}).json()
    assessed = client.post("/assessments", json={"record": record, "product": "car"}).json()
    assert assessed["decision"]["model"] == stored["decision"]["model"]
    assert refused(client.post("/decisions", json={"id": "B", "record": record, "score": 0.01}), 422) == ["score"]
