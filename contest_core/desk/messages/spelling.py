"""Which e-mail addresses can be written to. The domain may have any letters, and the part before it only ASCII."""

import re

from contest_core.workspace.settings import ADDRESS

_LONGEST = 254


def is_meant_as_address(text: str) -> bool:
    """As against a postal address, a telephone number or several of these."""
    return bool(re.fullmatch(r"\S+@\S+", text))


def is_address(text: str) -> bool:
    sendable = in_ascii(text[: _LONGEST + 1])
    return len(sendable) <= _LONGEST and bool(re.fullmatch(ADDRESS, sendable)) and "." in sendable.partition("@")[2]


def in_ascii(address: str) -> str:
    """As a mail server needs it: `jo@müller.de` is `jo@xn--mller-kva.de`. What has no such form stays as it is."""
    import httpx  # Python's own codec follows IDNA 2003, and would send mail for straße.de to strasse.de

    name, _, domain = address.partition("@")
    if domain.isascii():
        return address
    try:
        return f"{name}@{httpx.URL(host=domain).raw_host.decode()}"
    except httpx.InvalidURL:
        return address
