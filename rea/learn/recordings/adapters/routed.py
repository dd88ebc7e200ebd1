"""A method's calls with the operation that they are, and what they did to the entities that they name."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rea.learn.recordings.adapters.calls import Invoked, Method
from rea.learn.recordings.adapters.kinds import Kind
from rea.learn.recordings.adapters.payloads import Payload
from rea.learn.recordings.adapters.signatures import Key
from rea.model.endpoints import Operation
from rea.styles.arguments import several
from rea.values import pointers


class Routed(NamedTuple):
    operation: Operation
    method: Method
    calls: Sequence[Invoked]  # those of the method's that are this operation's
    kind: Kind | None = None
    payload: Payload | None = None
    key: Key | None = None
    is_derived: bool = False  # it counts another operation's rows, and so has nothing of its own to teach


def entities_named(routed: Routed, call: Invoked) -> Iterator[tuple[Kind, str, object]]:
    if routed.kind and routed.key:
        for name in several(pointers.get(call.arguments, routed.key.at)):
            yield routed.kind, routed.key.field, name


def finds_its_entities(routed: Routed, call: Invoked) -> bool:
    """Whether the call names only entities that some call showed, unless no call of its method does."""

    def is_shown(one: Invoked) -> bool:
        return all(kind.shows(field, name) for kind, field, name in entities_named(routed, one))

    return is_shown(call) or not any(is_shown(other) for other in routed.calls if not other.failed)


def makes_entities(routed: Routed) -> bool:
    """Whether a call named an entity that showed only after it."""
    return routed.method.verb == "upsert" and any(
        kind.shows(field, name) and not kind.shows_before(field, name, call) and _is_listed_before(kind, call)
        for call in routed.method.successes
        for kind, field, name in entities_named(routed, call)
    )


def _is_listed_before(kind: Kind, call: Invoked) -> bool:
    return any(call.follows(other) for other, _ in kind.sightings)


def shows_new_entities(routed: Routed) -> bool:
    kind, payload = routed.kind, routed.payload
    shown = [(call, row) for call in routed.method.successes for row in payload.rows(call)] if payload else []
    return bool(kind and shown) and not any(
        kind and kind.shows_before(kind.identity, row.get(kind.identity), c) for c, row in shown
    )
