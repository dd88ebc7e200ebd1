"""Keep web pages away from a twin, which has no authentication of its own."""

import ipaddress
import re
from functools import lru_cache

from rea.serve.messages import Rejected, Request

_AUTHORITY = re.compile(r"(?:\[(?P<v6>[0-9a-f:.]+)\]|(?P<name>[\w.-]+))(?::\d{1,5})?", re.ASCII)


class Guard:
    """`Origin` stops a page that calls across sites, and `Host` one whose name was rebound to loopback."""

    def __init__(self, host: str, *, on_loopback: bool) -> None:
        self._own_name = host.lower()
        self._on_loopback = on_loopback
        self._check_host = lru_cache(maxsize=64)(self._check_new_host)

    def check(self, request: Request) -> None:
        if (host := request.headers.get(b"host")) is not None:
            self._check_host(host)
        if (origin := request.headers.get(b"origin")) is not None:
            scheme, _, authority = origin.partition(b"://")
            if scheme not in (b"http", b"https") or not is_loopback(_name_in(authority)):
                raise Rejected(403, "foreign_origin", "only pages served from this machine may call a twin")

    def _check_new_host(self, host: bytes) -> None:
        name = _name_in(host)
        if not name:
            raise Rejected(400, "invalid_host", "the Host header is not a host and port")
        if self._on_loopback and name != self._own_name and not is_loopback(name):
            raise Rejected(
                421,
                "foreign_host",
                f"this twin listens on loopback and does not answer for the host {name[:80]}; "
                "serve it with --host 0.0.0.0 to reach it by other names",
            )


def is_loopback(name: str) -> bool:
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name == "localhost" or name.endswith(".localhost")


def _name_in(authority: bytes) -> str:
    found = _AUTHORITY.fullmatch(authority.decode("latin-1").lower())
    return found["v6"] or found["name"] if found else ""
