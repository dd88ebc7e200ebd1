"""How each tool's `ETag` is formed. It only describes an answer, so no other stage sees it."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Literal, NamedTuple

from msgspec.structs import replace

from rea.capture.records import Record
from rea.learn.hints.fields import VERSION_WORDS
from rea.learn.recordings.bodies import Bodies
from rea.model.etags import Digest, ETagRule, fingerprint, unquoted
from rea.model.tools import Tool
from rea.values import clocks, pointers
from rea.values.clocks import ClockFormat
from rea.values.exact import Json
from rea.values.words import words

_BODIES_HASHED = 8  # One match is proof, but a body may have had a credential taken out.
_LONG_TAG = 8  # too long to equal a member by chance
_ALGORITHMS: tuple[Literal["md5", "sha1", "sha256"], ...] = ("md5", "sha1", "sha256")


class _Tagged(NamedTuple):
    record: Record
    header: str
    tag: str
    body: Json


def without_etags(records: Sequence[Record]) -> tuple[Record, ...]:
    return tuple(
        replace(record, headers=tuple(pair for pair in record.headers if pair[0] != "etag"))
        for record in records
    )


def learn_etags(
    recordings: Sequence[Sequence[Record]], tools: Sequence[Tool], bodies: Bodies
) -> dict[str, ETagRule]:
    tagged = [list(_tagged(records, bodies)) for records in recordings]
    writes = {ordinal for tool in tools if tool.changes_state for ordinal in tool.record_ordinals}
    rules = {}
    for tool in tools:
        own = set(tool.record_ordinals)
        if answers := [answer for one in tagged for answer in one if answer.record.ordinal in own]:
            rules[tool.name] = _rule(answers, list(_last_writes(tagged[0], own - writes, writes)))
    return rules


def _tagged(records: Sequence[Record], bodies: Bodies) -> Iterator[_Tagged]:
    for record in sorted(records, key=lambda record: record.started_ns or 0):
        header = dict(record.headers).get("etag", "").strip()
        if unquoted(header) and record.status < 300 and (response := bodies.response(record)):
            yield _Tagged(record, header, unquoted(header), response.body)


def _rule(answers: list[_Tagged], last_writes: list[tuple[_Tagged, _Tagged | None]]) -> ETagRule:
    first = answers[0]
    rule = ETagRule(_opening(first.header), len(first.tag))
    if (member := _member(answers)) is not None:
        return replace(rule, member=member)
    if clock := _clock(last_writes):
        at_first = {read.record.path: read.tag for read, write in last_writes if write is None}
        return replace(rule, clock=clock, recorded=at_first)
    recorded = {fingerprint(answer.body): answer.tag for answer in reversed(answers)}
    return replace(rule, digest=_digest(answers), recorded=recorded)


def _opening(header: str) -> Literal["", '"', 'W/"']:
    return 'W/"' if header.startswith('W/"') else '"' if header.startswith('"') else ""


def _member(answers: list[_Tagged]) -> str | None:
    """Where every body holds its tag. The first row of a list is not the list."""

    def holds(answer: _Tagged, at: str) -> bool:
        held = pointers.get(answer.body, at)
        return type(held) in (str, int) and unquoted(str(held)) == answer.tag

    places = [
        at
        for at, _ in pointers.leaves(answers[0].body)
        if all(holds(answer, at) for answer in answers) and not any(map(str.isdecimal, pointers.split(at)))
    ]
    named = [at for at in places if VERSION_WORDS.intersection(words(at))]
    return next(iter(named or (places if len(answers[0].tag) >= _LONG_TAG else ())), None)


def _last_writes(
    in_order: list[_Tagged], reads: set[int], writes: set[int]
) -> Iterator[tuple[_Tagged, _Tagged | None]]:
    """Each read, with the last write before it to its path or to an entity directly below."""
    last: dict[str, _Tagged] = {}
    for answer in in_order:
        path = answer.record.path.rstrip("/")
        if answer.record.ordinal in reads:
            yield answer, last.get(path)
        elif answer.record.ordinal in writes:
            last[path] = last[path.rpartition("/")[0]] = answer


def _clock(last_writes: list[tuple[_Tagged, _Tagged | None]]) -> ClockFormat | None:
    pairs = [(read.tag, write.tag) for read, write in last_writes if write]
    if not pairs or any(read != written for read, written in pairs):
        return None
    tag = pairs[0][0]
    reading = clocks.read(int(tag) if tag.isdecimal() and len(tag) < 20 else tag, dates=True)
    return reading.format if reading else None


def _digest(answers: list[_Tagged]) -> Digest | None:
    kinds = (
        Digest(name, len(answers[0].tag), spaced) for name, spaced in product(_ALGORITHMS, (False, True))
    )
    tried = [answer for answer in answers[:_BODIES_HASHED] if len(answer.tag) >= _LONG_TAG]
    return next((kind for kind in kinds if any(kind.of(one.body) == one.tag for one in tried)), None)
