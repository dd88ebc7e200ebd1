"""The traffic of a browser context, kept in memory so that no secret touches the disk."""

import time
from collections.abc import Iterable
from dataclasses import replace

from playwright.sync_api import BrowserContext, Error, Page, Request

from rea.capture.contents import is_data
from rea.capture.records import Pairs
from rea.record.traffic import Message, Traffic

_QUIET_SECONDS = 0.1
_SETTLE_SECONDS = 2


def lower_case(headers: Iterable[tuple[str, str]]) -> Pairs:
    return tuple((name.lower(), value) for name, value in headers)


class Network:
    def __init__(self, context: BrowserContext) -> None:
        self.traffic: list[Traffic] = []
        self._open: dict[Request, int] = {}
        self._last_event = 0.0
        context.on("request", self._started)
        context.on("requestfinished", self._ended)
        context.on("requestfailed", self._ended)

    def _started(self, request: Request) -> None:
        self._open[request] = time.time_ns()
        self._last_event = time.monotonic()

    def _ended(self, request: Request) -> None:
        traffic = self._unanswered(request)
        try:
            if response := request.response():
                headers = lower_case(response.all_headers().items())
                sent = replace(traffic.request, headers=lower_case(request.all_headers().items()))
                traffic = replace(
                    traffic, request=sent, status=response.status, response=Message(headers, None)
                )
                if is_data(traffic.response.header("content-type")):
                    traffic = replace(traffic, response=Message(headers, response.body()))
        except Error:  # The page moved on, or there was no body. What is known so far stands.
            pass
        if self._open.pop(request, None):
            self.traffic.append(traffic)
        self._last_event = time.monotonic()

    def _unanswered(self, request: Request) -> Traffic:
        """The browser's own times are used where it has them: events reach us later."""
        timing, now = request.timing, time.time_ns()
        started = (
            round(timing["startTime"] * 1e6) if timing["startTime"] > 0 else self._open.get(request, now)
        )
        ended = started + round(timing["responseEnd"] * 1e6) if timing["responseEnd"] > 0 else now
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
            page.wait_for_timeout(20)

    def all(self) -> list[Traffic]:
        """Everything in the order it began, the calls still open included."""
        everything = [*self.traffic, *map(self._unanswered, self._open)]
        return sorted(everything, key=lambda traffic: traffic.started_ns)
