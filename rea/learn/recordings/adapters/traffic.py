"""The records that may be calls of an endpoint, parsed and in the order in which they were made."""

from collections.abc import Sequence
from typing import NamedTuple

from rea.capture.records import Record
from rea.learn.recordings.bodies import Bodies
from rea.styles.calls import Request
from rea.values.exact import Json
from rea.values.pointers import ABSENT


class Exchanged(NamedTuple):
    position: tuple[int, int]  # its recording, and its place in that
    record: Record
    request: Request
    answer: Json


def traffic_of(recordings: Sequence[Sequence[Record]], origin: str, bodies: Bodies) -> list[Exchanged]:
    found = []
    for number, records in enumerate(recordings):
        own = [record for record in records if record.origin == origin and not record.url_redacted]
        if all(record.started_ns is not None for record in own):
            own.sort(key=lambda record: record.started_ns or 0)
        for place, record in enumerate(own):
            if record.status >= 200 and (answer := bodies.json(record.response)) is not ABSENT:
                request = Request(record.method, record.path, record.query, bodies.sent(record.request))
                found.append(Exchanged((number, place), record, request, answer))
    return found
