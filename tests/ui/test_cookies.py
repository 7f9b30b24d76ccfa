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


@pytest.mark.parametrize(("scheme", "marks"), [("http", [1, 0, 0]), ("https", [1, 1, 1])])
def test_no_script_reads_a_cookie_and_over_tls_each_is_marked_secure_once(scheme, marks):
    app = Starlette(routes=[Route("/", page), cookies.SESSION_ROUTE], middleware=[Middleware(cookies.Cookies)])
    client = TestClient(app, f"{scheme}://localhost")
    responses = client.get("/"), client.post("/keep-session", headers={"x-contest-session": "t" * 43})
    lines = [line for response in responses for line in response.headers.get_list("set-cookie")]
    jar = SimpleCookie("\n".join(lines))
    for cookie in (jar[cookies.VISITOR], jar[cookies.SESSION]):
        assert cookie["httponly"]
        assert cookie["samesite"] == "lax"
        assert cookie["path"] == "/"
    assert jar[cookies.VISITOR]["max-age"] == "2592000"
    assert jar[cookies.SESSION]["max-age"] == ""
    assert [line.count("; Secure") for line in lines] == marks
    assert client.post("/keep-session", headers={"x-contest-session": "short"}).status_code == 400
