"""Finds the verbs and keys that an application writes inside a path's segments."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from rea.capture.bodies import is_json
from rea.capture.records import Record
from rea.learn.hints.operations import verb_of
from rea.learn.recordings import segments
from rea.model.spellings import KEYED, PathSpelling, opening_of
from rea.values import paths

_WITH_VERB = re.compile(r"(.*/([^/]+)):([a-z][A-Za-z]+)")


def find_spelling(records: Sequence[Record]) -> PathSpelling:
    answered = [
        record
        for record in records
        if 200 <= record.status < 300 and (record.method != "GET" or is_json(record.response))
    ]
    known = {record.path for record in answered}
    verbs: dict[str, None] = {}
    for record in answered:
        found = _WITH_VERB.fullmatch(record.path)
        if found and (found[1] in known or (record.method == "POST" and _is_action(found[2], found[3]))):
            verbs[found[3]] = None
    # A word that also ends a path as a segment of its own could not be spelled back.
    own = tuple(verb for verb in verbs if not any(path.endswith(f"/{verb}") for path in known))
    parts = (paths.decode(s) for path in known for s in PathSpelling(own).plain(path).split("/"))
    keys = {keyed[1]: opening_of(keyed) for part in sorted(parts) if (keyed := KEYED.fullmatch(part))}
    return PathSpelling(own, keys)


def _is_action(name: str, verb: str) -> bool:
    """A name may have a colon of its own, as `user:ada` does."""
    return segments.is_plain_parameter(name, "") or verb_of(verb) is not None


def with_plain_paths(records: Sequence[Record], origin: str, spelling: PathSpelling) -> list[Record]:
    return [replace(r, path=spelling.plain(r.path)) if r.origin == origin else r for r in records]
