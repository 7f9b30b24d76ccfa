"""What an OIDC provider knows beyond the identity token. Okta says only here that an address is verified."""

from typing import Any

from contest_core.errors import UnavailableError
from contest_core.wording import Text


def user_info(metadata_url: str, access_token: str | None) -> dict[str, Any]:
    import httpx

    if not access_token:
        return {}
    try:
        with httpx.Client(timeout=10) as client:
            endpoint = client.get(metadata_url).raise_for_status().json()["userinfo_endpoint"]
            answer = client.get(endpoint, headers={"Authorization": f"Bearer {access_token}"})
            return dict(answer.raise_for_status().json())
    except (httpx.HTTPError, KeyError, TypeError, ValueError):
        raise UnavailableError(Text("desk.provider-unreachable")) from None
