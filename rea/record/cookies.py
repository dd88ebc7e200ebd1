"""The cookies of one write and the reads around it, for applications that renew a session with each reply."""

import re
from dataclasses import replace
from urllib.parse import unquote

from rea.capture.records import Pairs
from rea.capture.secrets.known import MIN_RECURRING
from rea.capture.secrets.names import may_authenticate
from rea.record.upstream import Call

_PATH = re.compile(r"(?i);\s*path=([^;]*)")


class Cookies:
    def __init__(self) -> None:
        self._newest: dict[tuple[str, str], str] = {}  # Set-Cookie lines by name and path

    def note(self, headers: Pairs) -> None:
        for line in (value for name, value in headers if name == "set-cookie"):
            path = _PATH.search(line)
            self._newest[_pair(line)[0], path[1].strip() if path else ""] = line

    def for_client(self) -> Pairs:
        return tuple(("set-cookie", line) for line in self._newest.values())

    def renewed(self, call: Call) -> Call:
        """The call as its client would send it, had it seen the replies so far."""
        new = dict(_pair(line) for (_, path), line in self._newest.items() if call.target.startswith(path))
        if not new:
            return call
        sent = ";".join(value for name, value in call.headers if name == "cookie")
        old = dict(_pair(cookie) for cookie in sent.split(";") if "=" in cookie)
        # A body that repeats a cookie passes unchanged, so that cookie must too.
        body = unquote(call.content.decode("latin-1"))
        new = {name: value for name, value in new.items() if not _is_repeated(old.get(name, ""), body)}
        # A header that repeats a cookie, as a CSRF token does, must go on matching it.
        echoes = {
            read(old[name]): read(new[name]) for name in new if old.get(name) for read in (unquote, str)
        }
        others = (
            (name, echoes.get(value, value) if may_authenticate(name) else value)
            for name, value in call.headers
            if name != "cookie"
        )
        cookie = "; ".join(f"{name}={value}" for name, value in (old | new).items())
        return replace(call, headers=(*others, ("cookie", cookie)))


def _is_repeated(cookie: str, body: str) -> bool:
    return len(cookie) >= MIN_RECURRING and unquote(cookie) in body


def _pair(cookie: str) -> tuple[str, str]:
    name, _, value = cookie.partition(";")[0].partition("=")
    return name.strip(), value.strip()
