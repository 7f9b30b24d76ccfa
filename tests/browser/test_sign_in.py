import time

import pytest
from playwright.sync_api import expect

from contest_core.desk.access import accounts, gate
from contest_core.errors import DeniedError
from tests.browser.actions import session_is_kept
from tests.browser.provider import identity_provider
from tests.office import PASSWORD
from tests.servers import CONTEST, free_port, serving


def sign_in(page, address):
    page.goto(f"{address}/sign-in")
    page.get_by_role("textbox", name="Username").fill("first")
    page.get_by_role("textbox", name="Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in", exact=True).click()
    expect(page.get_by_text("Signed in as Test first")).to_be_visible()
    session_is_kept(page)


@pytest.mark.parametrize("office", ["sqlite"], indirect=True)
def test_staff_sign_in_behind_a_proxy_that_uvicorn_does_not_trust(new_page, office, folder, monkeypatch):
    monkeypatch.setenv("FORWARDED_ALLOW_IPS", "")
    accounts.add(office.operator, "third", "officer", "Test third", password=None, email="third@example.org")
    office.hire(office.first)
    port = free_port()
    manner = {"token": {}}
    with identity_provider("third@example.org", manner) as provider:
        (folder / "secrets.toml").write_text(
            f'[auth]\nredirect_uri = "http://127.0.0.1:{port}/oauth2callback"\ncookie_secret = "{"x" * 40}"\n'
            f'client_id = "contest"\nclient_secret = "test"\nserver_metadata_url = "{provider}"\n'
            'expose_tokens = "access"\n'
        )
        with serving([*CONTEST, "serve", "--mode", "desk"], folder, port=port) as address:
            # Chromium keeps a Secure cookie from loopback.
            page = new_page(390, extra_http_headers={"X-Forwarded-Proto": "https"})
            okta = {"token": {}, "user_info": {"email_verified": True}}
            entra = {"token": {"iat": int(time.time()) - 300, "xms_edov": True}, "user_info": {}}
            for changed, shown in [
                ({"token": {}}, "did not answer"),
                (okta | {"user_info": {"email_verified": False}}, "has not verified"),
                (okta, "No open cases."),
                (entra, "No open cases."),
            ]:
                manner.update(changed)
                page.context.clear_cookies()
                page.goto(f"{address}/sign-in")
                page.get_by_role("button", name="Sign in with your organisation").click()
                expect(page.get_by_text(shown)).to_be_in_viewport()
                if shown == "No open cases.":  # or the cookie could arrive after the next round has cleared them
                    session_is_kept(page)
            page.reload()
            expect(page.get_by_text("No open cases.")).to_be_visible()
            cookies = {cookie["name"]: cookie["secure"] for cookie in page.context.cookies()}
            assert {"contest_visitor", "contest_session", "_streamlit_xsrf", "_streamlit_user"} <= cookies.keys()
            assert all(cookies.values()), cookies

            page = new_page()
            sign_in(page, address)
            assert not any(cookie["secure"] for cookie in page.context.cookies())
            page.get_by_role("button", name="Sign out").click()
            expect(page.get_by_text("No code?")).to_be_visible()
            for _ in range(5):
                with pytest.raises(DeniedError, match="is wrong"):
                    gate.sign_in(office.visitor, "first", "mistyped", "this machine")
            sign_in(page, address)
