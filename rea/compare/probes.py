"""Probes: recordings of the real application that a twin has not learned from."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from rea.capture.bodies import is_json
from rea.capture.headers import carries_data
from rea.capture.records import Body, Exchange, Record
from rea.capture.secrets.redaction import redact
from rea.capture.sources import read_exchanges
from rea.compare.calls import Call, Reply, body_of
from rea.errors import BadInput
from rea.values.exact import Json

_SECOND_RUN = ".again.har"
_CONDITIONS = ("if-match", "if-none-match")


class Probe(Struct, frozen=True):
    """One file's calls to the application, credentials and all."""

    name: str
    exchanges: tuple[Exchange, ...]
    again: tuple[Exchange, ...]  # a second run of the same calls, if there is one
    skipped: int


class Step(Struct, frozen=True):
    ordinal: int
    call: Call
    reply: Reply


def read_probes(paths: Sequence[Path], origin: str) -> list[Probe]:
    """Each file with its second run. A second run that is listed too, as by a glob, is not a probe."""
    second_runs = {second for path in paths if (second := _second_run(path))}
    return [_read_probe(path, origin) for path in dict.fromkeys(paths) if path not in second_runs]


def steps_of(
    exchanges: Sequence[Exchange], origin: str, secrets: Sequence[str], held: Iterable[Json] = ()
) -> list[Step]:
    """The exchanges as a twin would hold them: on its origin, and without secrets.

    What the twin holds is no secret, though a probe alone may be too short to show that.
    """
    at_origin = [moved(exchange, origin) for exchange in exchanges]
    explained = {value for value in held if type(value) is str}
    records = redact(at_origin, secrets, explained=explained).records
    return [step_of(replace(each, record=record)) for each, record in zip(exchanges, records, strict=True)]


def step_of(exchange: Exchange) -> Step:
    record = exchange.record
    request, text = record.request, record.response.text
    # A read's condition only spares a transfer, and a recorded 304 stands for the 200 that it spared.
    sent = () if record.method in ("GET", "HEAD") else exchange.request_headers
    conditions = {name: value for name, value in sent if name in _CONDITIONS}
    call = Call(
        record.method, record.path, record.query, request.text or "", request.content_type, conditions
    )
    headers = {name: value for name, value in exchange.response_headers if carries_data(name)}
    return Step(record.ordinal, call, Reply(record.status, body_of(text or ""), text is not None, headers))


def moved(exchange: Exchange, origin: str) -> Exchange:
    """The exchange as if made at another origin. An application links to wherever it happens to run."""
    record = exchange.record
    spellings = re.compile(re.escape(record.origin).replace("/", r"\\?/") + r"(?![\w-]|[.:]\w)")

    def relinked(body: Body) -> Body:
        return replace(body, text=body.text and spellings.sub(lambda _: origin, body.text))

    request, response = relinked(record.request), relinked(record.response)
    return replace(exchange, record=replace(record, origin=origin, request=request, response=response))


def _second_run(path: Path) -> Path | None:
    stem, har, packing = path.name.rpartition(".har")
    candidates = (path.with_name(stem + _SECOND_RUN + suffix) for suffix in (packing, "", ".gz") if har)
    return next((candidate for candidate in candidates if candidate.is_file()), None)


def _read_probe(path: Path, origin: str) -> Probe:
    everything = _read(path)
    exchanges = _api_calls(everything, origin)
    if not exchanges:
        raise BadInput(f"{path} holds no answered call to a JSON API, so there is nothing to compare")
    again: tuple[Exchange, ...] = ()
    if second := _second_run(path):
        again = _api_calls(_read(second), origin)
        if _outline(again) != _outline(exchanges):
            raise BadInput(
                f"{second} is not a second run of {path.name}: it does not make the same calls "
                f"({len(again)} against {len(exchanges)}); record it again, or move it away"
            )
    return Probe(
        path.name.rpartition(".har")[0] or path.name, exchanges, again, len(everything) - len(exchanges)
    )


def _read(path: Path) -> tuple[Exchange, ...]:
    try:
        return read_exchanges(path)
    except BadInput as error:
        named = str(path) in error.message
        raise type(error)(error.message if named else f"{path}: {error.message}", error.code) from None


def _outline(exchanges: Iterable[Exchange]) -> list[tuple[str, int]]:
    return [(exchange.record.method, exchange.record.path.count("/")) for exchange in exchanges]


def _api_calls(exchanges: Sequence[Exchange], origin: str) -> tuple[Exchange, ...]:
    """The steps on the twin's origin or, in a file recorded elsewhere, on its busiest JSON origin."""
    steps = [exchange for exchange in exchanges if _is_step(exchange.record)]
    if steps and all(exchange.record.origin != origin for exchange in steps):
        answers = Counter(exchange.record.origin for exchange in steps if is_json(exchange.record.response))
        origin = max(answers, key=answers.__getitem__, default=steps[0].record.origin)
    return tuple(exchange for exchange in steps if exchange.record.origin == origin)


def _is_step(record: Record) -> bool:
    """Whether the call can be made again, and was not just for a page or an asset."""
    if record.status == 0 or record.request.text is None:
        return False
    return record.method != "GET" or record.status >= 400 or record.response.text is not None
