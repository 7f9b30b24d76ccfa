"""The address at which phones in the room find this server."""

import ipaddress
import socket
from urllib.parse import urlsplit

from contest_core.desk.acting import is_loopback

_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "utun", "tun", "tailscale", "vEthernet")


def reachable_at(host: str | None) -> str:
    """For a server that listens everywhere, this machine's address on its network. No packet is sent to find it."""
    if host not in (None, "", "0.0.0.0", "::"):
        return str(host)
    import psutil

    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    cards = sorted(psutil.net_if_addrs().items(), key=lambda card: card[0].startswith(_VIRTUAL))
    found = [
        ipaddress.ip_address(a.address) for n, card in cards for a in card if n in up and a.family == socket.AF_INET
    ]
    return next((str(a) for a in found if not a.is_loopback and not a.is_link_local), "127.0.0.1")


def join_link(page: str, host: str | None, code: str) -> str:
    """`page` is the address in the teacher's browser, where localhost would lead a phone to itself."""
    url = urlsplit(page)
    if is_loopback(url.hostname) and not is_loopback(found := reachable_at(host)):
        if ":" in found:  # an IPv6 address
            found = f"[{found}]"
        url = url._replace(netloc=f"{found}:{url.port or 80}")
    return url._replace(path=f"{url.path.rpartition('/')[0]}/join", query=f"code={code}", fragment="").geturl()
