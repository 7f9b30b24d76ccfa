from http.cookies import SimpleCookie

import pytest
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.responses import HTMLResponse
from starlette.routing import Route
from starlette.testclient import TestClient

from contest_core.ui import cookies


def page(_request):
    response = HTMLResponse("", headers={"cache-control": "no-cache"})
    response.set_cookie("streamlits", "a b", secure=True)
    return response


def keep(client, person, token="t" * 43):
    return client.post("/keep-session", headers={"x-contest-session": token, "x-contest-person": person})


@pytest.mark.parametrize(("scheme", "marks"), [("http", [1, 0, 0, 0]), ("https", [1, 1, 1, 1])])
def test_no_script_reads_a_cookie_and_over_tls_each_is_marked_secure_once(scheme, marks):
    app = Starlette(routes=[Route("/", page), cookies.SESSION_ROUTE], middleware=[Middleware(cookies.Cookies)])
    client = TestClient(app, f"{scheme}://localhost")
    responses = client.get("/"), keep(client, "staff")
    lines = [line for response in responses for line in response.headers.get_list("set-cookie")]
    jar = SimpleCookie("\n".join(lines))
    for cookie in (jar[cookies.VISITOR], jar[cookies.SESSION], jar[f"{cookies.PERSONAL}staff"]):
        assert cookie["httponly"]
        assert cookie["samesite"] == "lax"
        assert cookie["path"] == "/"
    assert jar[cookies.VISITOR]["max-age"] == "2592000"
    assert jar[cookies.SESSION]["max-age"] == ""
    assert [line.count("; Secure") for line in lines] == marks
    assert keep(client, "staff", "short").status_code == 400
    assert keep(client, "a; domain=b").status_code == 400


def test_a_browser_holds_the_sessions_of_ten_people_at_most():
    client = TestClient(Starlette(routes=[cookies.SESSION_ROUTE]))
    people = "abcdefghijkl"
    for person in people:
        keep(client, person, person * 43)
    held = {name: token for name, token in client.cookies.items() if name != cookies.SESSION}
    assert held == {cookies.PERSONAL + person: person * 43 for person in people[2:]}
