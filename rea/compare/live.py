"""The running application: a probe's calls are made to it again, which gives a fresh probe."""

import re
from collections.abc import Callable, Sequence
from types import TracebackType
from typing import Self

import httpx
from msgspec.structs import replace

from rea.capture.contents import is_data
from rea.capture.records import Body, Exchange, Record
from rea.capture.secrets import placeholders
from rea.compare.calls import Call
from rea.compare.mapping import Mapping
from rea.compare.noise import Noise
from rea.compare.probes import Probe, moved, step_of
from rea.errors import BadInput

_TIMEOUT_SECONDS = 60
_HEADER = re.compile(r"([\w!#$%&'*+.^`|~-]+):[ \t]*([ -~]*?)[ \t]*", re.ASCII)


class LiveApplication:
    """Sends to one origin only: it follows no redirect, and passes on no recorded credential."""

    def __init__(self, url: str, headers: Sequence[str] = ()) -> None:
        self._url = parse_origin(url)
        self._headers = dict(map(parse_header, headers))
        self.origin = str(self._url).rstrip("/")
        self._mapping = Mapping()
        self._answered = 0

    def __enter__(self) -> Self:
        self._client = httpx.Client(timeout=_TIMEOUT_SECONDS)
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._client.close()

    def run(self, probe: Probe, progress: Callable[[str], None]) -> list[Exchange]:
        """The application's own answers to the probe's calls, with the ids that it generates now.

        A call with a placeholder is left out: it would be refused, or would store a false credential.
        """
        progress(f"{probe.name}: sending {len(probe.exchanges)} calls to {self.origin}")
        exchanges = []
        for recorded in probe.exchanges:
            then = step_of(moved(recorded, self.origin))
            call = self._mapping.translate(then.call)
            if any(placeholders.stands_in(name, text) for name, text in call.named_texts()):
                which = f"{call.method} (entry {recorded.record.ordinal})"
                progress(f"{probe.name}: left out {which}, which carries a placeholder for a credential")
                continue
            now = self._send(call, recorded)
            self._mapping.learn(then.call, then.reply, step_of(now).reply, Noise())
            exchanges.append(now)
        return exchanges

    def _send(self, call: Call, recorded: Exchange) -> Exchange:
        usual = {"accept": dict(recorded.request_headers).get("accept"), "content-type": call.content_type}
        headers = {name: value for name, value in usual.items() if value} | call.conditions | self._headers
        which = f"{call.method} (entry {recorded.record.ordinal}), after {self._answered} answered calls"
        try:
            url = self._url.copy_with(raw_path=httpx.URL(f"http://host{call.target}").raw_path)
            response = self._client.request(call.method, url, content=call.content.encode(), headers=headers)
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            raise BadInput(f"{self.origin} did not answer {which}: {error}", "unreachable") from None
        if response.status_code == 401 and recorded.record.status != 401:
            raise BadInput(
                f"{self.origin} answered 401 to {which}; recorded credentials are never sent, "
                "so give them with --header 'Name: value'",
                "unauthorized",
            )
        self._answered += 1
        return Exchange(
            self._record(call, response, recorded.record),
            target=call.target,
            request_headers=tuple(response.request.headers.multi_items()),
            response_headers=tuple(response.headers.multi_items()),
        )

    def _record(self, call: Call, response: httpx.Response, recorded: Record) -> Record:
        content_type = response.headers.get("content-type", "")
        return replace(
            recorded,
            origin=self.origin,
            path=call.path,
            query=call.query,
            request=Body(call.content_type, call.content),
            status=response.status_code,
            response=Body(content_type, _text(response, content_type, recorded)),
            headers=(),
        )


def _text(response: httpx.Response, content_type: str, recorded: Record) -> str | None:
    """A page is left uncompared only where the recording had one too. A sign-in page is a difference."""
    if not response.content or is_data(content_type) or recorded.response.undeclared_json:
        return response.text
    return None if recorded.response.text is None else "(a page or an asset)"


def parse_origin(url: str) -> httpx.URL:
    try:
        parsed = httpx.URL(url)
    except httpx.InvalidURL:
        parsed = httpx.URL()
    if (
        parsed.scheme not in ("http", "https")
        or not parsed.host
        or parsed.raw_path != b"/"
        or parsed.userinfo
    ):
        raise BadInput(
            "--live takes an origin alone, such as http://127.0.0.1:3000; "
            "paths come from the calls, and credentials from --header"
        )
    return parsed.copy_with(fragment=None)


def parse_header(line: str) -> tuple[str, str]:
    if not (match := _HEADER.fullmatch(line)):  # It may hold a credential, so it is not quoted.
        raise BadInput("--header takes 'Name: value', in ASCII and on one line")
    return match[1].lower(), match[2]
