"""`GET`s made from a write, with its caller's credentials and nothing that could make them writes."""

import re
import time
from dataclasses import dataclass
from urllib.parse import unquote_plus

import httpx

from rea.capture.bodies import usable_json
from rea.capture.secrets.names import may_be_credential_parameter
from rea.record.cookies import Cookies
from rea.record.traffic import Message, Traffic
from rea.record.upstream import Call, Upstream, decoded, head_of
from rea.values.budget import Budget
from rea.values.exact import Json
from rea.values.pointers import ABSENT

_TIMEOUT_SECONDS = 10
# Applications often act on a GET of these too. `logout-all` is one, and `login-events` is a resource.
_SESSION_ROUTE = re.compile(
    r"(?i)/(log|sign)[_-]?(in|(out|off)([_-]?(all|every|other|session|device|user)[\w-]*)?)([/.;]|$)"
)
# An override header or parameter would turn our GET into a write.
_OF_THE_WRITE = re.compile(r"content-.*|if-.*|.*idempotency.*|.*method.*|range|prefer|digest")


def is_session_route(path: str) -> bool:
    return bool(_SESSION_ROUTE.search(path))


def prefers_a_page(call: Call) -> bool:
    return dict(call.headers).get("accept", "").startswith("text/html")


def json_reply(traffic: Traffic) -> Json:
    exchange = traffic.exchange(0)
    return usable_json(exchange.record.response, Budget()) if exchange else ABSENT


@dataclass(frozen=True)
class Answer:
    traffic: Traffic
    json: Json  # `ABSENT` unless the read succeeded with JSON


class Reader:
    def __init__(self, write: Call, upstream: Upstream, cookies: Cookies) -> None:
        self._upstream, self._cookies = upstream, cookies
        self._headers = tuple(
            (name, "application/json" if name == "accept" and prefers_a_page(write) else value)
            for name, value in write.headers
            if not _OF_THE_WRITE.fullmatch(name)
        )
        sent = _harmless_pairs(write.target.partition("?")[2])
        self._standing = [
            p for p in sent if may_be_credential_parameter(*_decoded(p)) or "version" in p.lower()
        ]
        self.query_says_more = sent != self._standing

    async def get(self, target: str) -> Answer | None:
        """The write's credential and version parameters are added to the target's own."""
        path, _, query = target.partition("?")
        if is_session_route(path):
            return None
        pairs = _harmless_pairs(query)
        named = {_decoded(pair)[0] for pair in pairs}
        pairs += [pair for pair in self._standing if _decoded(pair)[0] not in named]
        call = self._cookies.renewed(Call("GET", path + "?" * bool(pairs) + "&".join(pairs), self._headers))
        started = time.time_ns()
        try:
            response = await self._upstream.open(call, _TIMEOUT_SECONDS)
            try:
                self._cookies.note(headers := decoded(response.headers.raw))
                head, is_kept = await head_of(response.aiter_raw(), response.headers.get("content-type", ""))
            finally:
                await response.aclose()
        except (httpx.HTTPError, UnicodeError):
            return None
        message = Message(headers, head if is_kept else None)
        traffic = self._upstream.traffic(call, started, response.status_code, message)
        return Answer(traffic, json_reply(traffic) if response.is_success else ABSENT)


def _harmless_pairs(query: str) -> list[str]:
    return [pair for pair in query.split("&") if pair and "method" not in _decoded(pair)[0].lower()]


def _decoded(pair: str) -> tuple[str, str]:
    name, _, value = pair.partition("=")
    return unquote_plus(name), unquote_plus(value)
