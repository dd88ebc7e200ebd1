"""The traffic of a browser context, kept in memory so that no secret touches the disk."""

import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from playwright.sync_api import Error, Page, Request, Response

from rea.capture.contents import is_data, may_hold_json
from rea.capture.records import Pairs
from rea.record.kept_bodies import KeptBodies
from rea.record.traffic import Message, Traffic

_QUIET_SECONDS = 0.1
_SETTLE_SECONDS = 2


def lower_case(headers: Iterable[tuple[str, str]]) -> Pairs:
    return tuple((name.lower(), value) for name, value in headers)


def _may_be_data(response: Response) -> bool:
    content_type = response.headers.get("content-type", "")
    is_a_call = response.request.resource_type in ("fetch", "xhr")
    return is_data(content_type) or (is_a_call and may_hold_json(content_type))


class Network:
    def __init__(self, page: Page) -> None:
        self.traffic: list[Traffic] = []
        self._open: dict[Request, int] = {}
        self._unfinished: set[Response] = set()
        self._last_event = 0.0
        self._kept = KeptBodies(page)
        page.context.on("request", self._started)
        page.context.on("response", self._answered)
        page.context.on("requestfinished", self._ended)
        page.context.on("requestfailed", self._ended)

    def _started(self, request: Request) -> None:
        self._open[request] = time.time_ns()
        self._last_event = time.monotonic()

    def _answered(self, response: Response) -> None:
        if _may_be_data(response):
            self._unfinished.add(response)

    def _ended(self, request: Request, content: bytes | None = None) -> None:
        traffic = self._unanswered(request)
        with suppress(Error):  # The page is gone. What is known so far stands.
            if response := request.response():
                self._unfinished.discard(response)
                headers = lower_case(response.all_headers().items())
                sent = replace(traffic.request, headers=lower_case(request.all_headers().items()))
                if content is None and _may_be_data(response):
                    content = self._body(response)
                received = Message(headers, content)
                traffic = replace(traffic, request=sent, status=response.status, response=received)
        if self._open.pop(request, None):
            self.traffic.append(traffic)
        self._last_event = time.monotonic()

    def _body(self, response: Response) -> bytes | None:
        try:
            return response.body() or self._kept.body(response) or b""
        except Error:  # The page moved on, or there was no body.
            return self._kept.body(response)

    def listen(self, page: Page) -> None:
        """Take in events for a moment. No event ends a call whose reply the page never reads."""
        page.wait_for_timeout(20)
        for response in list(self._unfinished):
            if (content := self._kept.body(response)) and response in self._unfinished:
                self._ended(response.request, content)

    def _unanswered(self, request: Request) -> Traffic:
        """The browser's own times are used where it has them: events reach us later."""
        timing, now = request.timing, time.time_ns()
        started = (
            round(timing["startTime"] * 1e6) if timing["startTime"] > 0 else self._open.get(request, now)
        )
        # A page may act on the headers alone, and its next call must not seem to overlap this one.
        milliseconds = timing["responseStart"] if timing["responseStart"] > 0 else timing["responseEnd"]
        ended = started + round(milliseconds * 1e6) if milliseconds > 0 else now
        sent = Message(lower_case(request.headers.items()), request.post_data_buffer or b"")
        return Traffic(request.method, request.url, sent, started, ended)

    def settle(self, page: Page, since_ns: int) -> None:
        """Let the calls that a step set off finish. A long poll is waited for once, and not for long."""
        self._last_event = time.monotonic()
        deadline = self._last_event + _SETTLE_SECONDS
        while time.monotonic() < deadline and (
            time.monotonic() < self._last_event + _QUIET_SECONDS
            or any(started >= since_ns for started in self._open.values())
        ):
            self.listen(page)

    def all(self) -> list[Traffic]:
        """Everything in the order it began, the calls still open included."""
        everything = [*self.traffic, *map(self._unanswered, self._open)]
        return sorted(everything, key=lambda traffic: traffic.started_ns)
