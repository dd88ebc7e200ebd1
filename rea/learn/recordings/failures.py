"""Writes that the application refused with the status 200, saying so only in the body."""

import dataclasses
import re
from collections import Counter

from msgspec.structs import replace

from rea.learn.hints.errors import FAILURE_WORDS, OUTCOME_CODES, OUTCOME_FLAGS, SAYS_ABSENT
from rea.learn.recordings import shapes
from rea.learn.recordings.timeline import Event, Timeline
from rea.values import exact
from rea.values.exact import Json, JsonObject

_CODES_OF_SUCCESS = (0, 1, 200, "0", "200")


def with_failures_told(timeline: Timeline) -> Timeline:
    """The later stages take such a call for a 400 or a 404. Its response keeps the status that it had."""
    envelopes = {e: e.json for e in timeline.events if e.ok and _is_envelope(e.json)}
    codes = Counter(
        (name, body[name])
        for body in envelopes.values()
        for name in OUTCOME_CODES & body.keys()
        if shapes.is_key(body[name])
    )
    # A code tells the outcome only where most answers have it.
    usual = (pair for pair, count in codes.items() if count * 2 > len(timeline.events))
    success = {name: code for name, code in usual if code in _CODES_OF_SUCCESS}

    def told(event: Event) -> Event:
        if not (event.is_write and event in envelopes and _says_failure(event.json, success)):
            return event
        is_absent = SAYS_ABSENT.search(exact.encode(event.json).decode()) and not event.sent
        return dataclasses.replace(event, record=replace(event.record, status=404 if is_absent else 400))

    return timeline.rewritten(told)


def _is_envelope(body: Json) -> bool:
    """An entity may have failed, as a job does, without its call having done so."""
    return type(body) is dict and not any(
        shapes.is_key(body[name]) for name in body.keys() - OUTCOME_CODES if shapes.is_identity_like(name)
    )


def _says_failure(body: JsonObject, success: JsonObject) -> bool:
    return (
        any(body.get(name) is False for name in OUTCOME_FLAGS)
        or any(type(body.get(name)) is str and body[name].lower() in FAILURE_WORDS for name in OUTCOME_CODES)
        or any(not _is_like(body.get(name, code), code) for name, code in success.items())
    )


def _is_like(code: Json, success: Json) -> bool:
    """An envelope that repeats HTTP's 200 may say 201 or 204 of a write."""
    return code == success or (str(success) == "200" and re.fullmatch(r"2\d\d", str(code)) is not None)
