"""The live application. Every call of an exploration goes through `Client.send`."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from email.utils import parsedate_to_datetime

import httpx

from rea.capture.secrets.names import may_authenticate
from rea.compare.calls import Call
from rea.compare.live import parse_header, parse_origin
from rea.errors import ReaError
from rea.explore.safety import is_off_limits
from rea.explore.translation import Translator
from rea.record.reader import Answer, json_reply
from rea.record.traffic import Message, Traffic
from rea.values.pointers import ABSENT

_TIMEOUT_SECONDS = 60
_LONGEST_WAIT_SECONDS = 300
_MOST_FAILURES = 5  # in a row, of 5xx or of 429
_GUESSES_FOR_A_FAILURE = 2  # A call that is made up may well meet a bug, so its 5xx counts for less.


class Stopped(ReaError):
    """The application or its reset failed, so exploring cannot go on."""


class Interrupted(Exception):
    """The user asked to stop."""


class OutOfCalls(Exception):
    """The experiment has made the calls that it was allowed."""


class Client:
    """Sends to one origin only: it follows no redirect, uses no proxy, and repeats no write."""

    def __init__(self, url: str, headers: Sequence[str] = ()) -> None:
        self._url = parse_origin(url)
        self._headers = dict(map(parse_header, headers))
        self.origin = str(self._url).rstrip("/")
        self.accept = "application/json"
        self.translator = Translator()
        self.calls = 0
        self.has_written = False  # since the data was last put back
        self.may_call: Callable[[], bool] = lambda: True
        self.interrupt = threading.Event()
        self.known_read: Call | None = None  # one that succeeds for as long as the login holds
        # A server may close an idle connection just as a write is sent on it, and that cannot be repeated.
        transport = httpx.HTTPTransport(limits=httpx.Limits(max_keepalive_connections=0))
        self._client = httpx.Client(transport=transport, timeout=_TIMEOUT_SECONDS)
        self._is_finishing = False
        self._failures: dict[bool, list[float]] = {False: [], True: []}  # of reads, and of writes
        self._not_before = 0.0

    def close(self) -> None:
        self._client.close()

    @contextmanager
    def finishing(self) -> Iterator[None]:
        """For calls that put things back, which neither Ctrl-C nor the end of an allowance may hold up."""
        earlier, self._is_finishing = self._is_finishing, True
        try:
            yield
        finally:
            self._is_finishing = earlier

    def send(self, call: Call, *, is_guess: bool = False, is_read: bool = False) -> Answer | None:
        """None if the call is off limits, is a write that got 429, or is a guess that got no answer.

        `is_read` is for a POST that only reads.
        """
        if is_off_limits(call) or self.translator.outgoing(call) is None:
            return None
        is_write = call.may_write and not is_read
        try:
            traffic = self._exchange(call, is_guess, is_write)
            while traffic.status == 429 and not is_write:
                traffic = self._exchange(call, is_guess, is_write)
        except Stopped as cause:
            if cause.code == "unreachable" and is_guess and not is_write and self.has_login():
                return None
            raise
        if traffic.status == 429:
            return None
        self._require_login(call, traffic, is_guess)
        return Answer(traffic, json_reply(traffic) if 200 <= traffic.status < 300 else ABSENT)

    def is_up(self, call: Call) -> bool:
        """Whether a read is answered at all, as it is not while the application starts."""
        try:
            status = self._client.send(self._request(call)).status_code
        except httpx.HTTPError:
            return False
        self.calls += 1
        return status < 500

    def has_login(self) -> bool:
        return self.known_read is not None and not _turns_away(self._exchange(self.known_read))

    def _exchange(self, call: Call, is_guess: bool = False, is_write: bool = False) -> Traffic:
        self._await_turn()
        request, started = self._request(call), time.time_ns()
        self.calls += 1
        self.has_written |= is_write
        try:
            response = self._client.send(request)
        except httpx.HTTPError as error:
            effect = ", which may have taken effect" * is_write
            raise Stopped(
                f"{self.origin} did not answer {call.method} {call.path}{effect}: {error}", "unreachable"
            ) from None
        self._count_failure(call, response, is_guess, is_write)
        # The recording masks a header that is known to authenticate. Any other --header might, so it goes.
        sent = tuple(
            (name, value)
            for name, value in request.headers.multi_items()
            if name not in self._headers or name == "accept" or may_authenticate(name)
        )
        received = tuple(pair for pair in response.headers.multi_items() if pair[0] != "content-encoding")
        traffic = Traffic(
            request.method,
            str(request.url),
            Message(sent, request.content),
            started,
            time.time_ns(),
            response.status_code,
            Message(received, response.content),
        )
        return self.translator.incoming(call, traffic, self.origin)

    def _request(self, call: Call) -> httpx.Request:
        call = self.translator.outgoing(call) or call
        usual = {"accept": self.accept, "accept-encoding": "identity", "content-type": call.content_type}
        headers = {name: value for name, value in usual.items() if value} | call.conditions | self._headers
        url = self._url.copy_with(raw_path=httpx.URL(f"http://host/{call.target.removeprefix('/')}").raw_path)
        return self._client.build_request(call.method, url, content=call.content.encode(), headers=headers)

    def _await_turn(self) -> None:
        pause = max(0, self._not_before - time.monotonic())
        if pause > _LONGEST_WAIT_SECONDS:
            raise Stopped(f"{self.origin} asks to wait {pause:.0f} seconds; explore again later", "throttled")
        if self._is_finishing:
            time.sleep(pause)
        elif self.interrupt.wait(pause):
            raise Interrupted
        elif not self.may_call():
            raise OutOfCalls

    def _count_failure(self, call: Call, response: httpx.Response, is_guess: bool, is_write: bool) -> None:
        """Writes are counted apart, since the reads between them may go on working."""
        status, weights = response.status_code, self._failures[is_write]
        if status != 429 and status < 500:
            weights.clear()
            return
        weights.append(1 / _GUESSES_FOR_A_FAILURE if is_guess and status == 500 else 1)
        failures = len(weights)
        if status == 429 or "retry-after" in response.headers:
            self._not_before = time.monotonic() + _seconds(response.headers.get("retry-after", ""), failures)
        if sum(weights) >= _MOST_FAILURES:
            raise Stopped(
                f"{self.origin} failed {failures} calls in a row, the last with {status} to "
                f"{call.method} {call.path}; see its log",
                "failing",
            )

    def _require_login(self, call: Call, traffic: Traffic, is_guess: bool) -> None:
        """A 401, a 403, a redirect or a page may concern one route alone. The known read tells."""
        if not self.known_read:
            is_lost = traffic.status == 401 and not is_guess
        else:
            is_suspect = _turns_away(traffic) and (traffic.status == 401 or call.may_write or not is_guess)
            is_lost = is_suspect and (call == self.known_read or not self.has_login())
        if is_lost:
            raise Stopped(
                f"the login is missing or lost: {self.origin} answered {traffic.status} to {call.method} "
                f"{call.path}; give a current one with --header 'Name: value'",
                "unauthorized",
            )


def _turns_away(traffic: Traffic) -> bool:
    is_page = "html" in traffic.response.header("content-type") and json_reply(traffic) is ABSENT
    return traffic.status in (401, 403) or 300 <= traffic.status < 400 or (traffic.status == 200 and is_page)


def _seconds(retry_after: str, failures: int) -> float:
    if retry_after.isdecimal():
        return int(retry_after)
    with suppress(ValueError):
        return parsedate_to_datetime(retry_after).timestamp() - time.time()
    return float(2 ** (failures - 1))
