"""Several recordings of one application, made to speak of one origin and numbered as one."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from rea.capture.bodies import is_json
from rea.capture.records import Body, Record
from rea.errors import BadInput
from rea.learn.recordings import segments
from rea.learn.recordings.manifest import primary_origin


def joined(recordings: Sequence[Sequence[Record]], origin: str | None) -> list[Sequence[Record]]:
    """Each recording's records. A later one's ordinals go on from the last of the one before."""
    first, *later = recordings
    home = primary_origin(first, origin)
    found = [first]
    for position, records in enumerate(later, 2):
        try:
            moved = _at_origin(records, home, _roots([record for one in found for record in one], home))
        except BadInput as error:
            raise BadInput(f"recording {position}: {error.message}", error.code) from None
        offset = max(record.ordinal for record in found[-1]) + 1
        found.append([replace(record, ordinal=record.ordinal + offset) for record in moved])
    return found


def _roots(records: Sequence[Record], origin: str) -> set[tuple[str, ...]]:
    return {segments.root(r.path) for r in records if r.origin == origin and is_json(r.response)}


def _at_origin(records: Sequence[Record], home: str, known: set[tuple[str, ...]]) -> Sequence[Record]:
    """The same application may have run on another port or host when it was recorded again."""
    if _roots(records, home):
        return records
    own = primary_origin(records, None)
    if known.isdisjoint(_roots(records, own)):
        raise BadInput(
            f"its API is on {own} and has no route in common with the one on {home}; "
            "give recordings of one application"
        )
    # In JSON, a slash may be escaped.
    link = re.compile(re.escape(own).replace("/", r"\\?/") + r"(?![\w.:-])")

    def relinked(text: str) -> str:
        return link.sub(lambda _: home, text)

    def moved(body: Body) -> Body:
        return replace(body, text=relinked(body.text)) if body.text else body

    return [
        replace(
            record,
            origin=home,
            request=moved(record.request),
            response=moved(record.response),
            headers=tuple((name, relinked(value)) for name, value in record.headers),
        )
        if record.origin == own
        else record
        for record in records
    ]
