"""Each recorded call of an operation as exchanges with its plain route."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rea.errors import Refusal
from rea.learn.hints.errors import SAYS_ABSENT
from rea.learn.recordings.adapters.calls import Invoked
from rea.learn.recordings.adapters.routed import Routed
from rea.styles import results
from rea.styles.arguments import is_blank, is_counting, name_in, naming, requests
from rea.styles.calls import Reply, Request
from rea.values import exact, paths, pointers
from rea.values.exact import Json
from rea.values.pointers import ABSENT


class Plain(NamedTuple):
    call: Invoked
    routed: Routed
    request: Request
    reply: Reply


class Presence:
    """Which entities there were at each call, as far as the calls show."""

    def __init__(self, routes: Sequence[Routed]) -> None:
        self._deletes: dict[tuple[int, str], list[Invoked]] = {}
        self._creates = {call for each in routes if each.method.verb == "create" for call in each.calls}
        self._listed = {id(r.kind) for r in routes if not r.key and r.payload and not r.method.writes}
        for routed in routes:
            if routed.operation.method == "DELETE" or routed.operation.path.endswith("/{id}/delete"):
                for call in (call for call in routed.calls if not call.failed):
                    for request in _requests(routed, call):
                        self._deletes.setdefault(
                            (id(routed.kind), name_in(routed.operation, request)), []
                        ).append(call)

    def lacks(self, routed: Routed, call: Invoked, name: str) -> bool:
        assert routed.kind
        assert routed.key
        shown = [
            other
            for field in routed.kind.keys
            for other in routed.kind.shows(field, name)
            if field == routed.key.field or not name.isdecimal()
        ]
        deletes = [other for other in self._deletes.get((id(routed.kind), name), ()) if call.follows(other)]
        shown = [other for other in shown if other is call or all(other.follows(each) for each in deletes)]
        shown = sorted((o for o in shown if o.position[0] == call.position[0]), key=lambda o: o.position)
        return not shown or (shown[0] in self._creates and shown[0].follows(call))

    def is_listed(self, routed: Routed) -> bool:
        return id(routed.kind) in self._listed


def _requests(routed: Routed, call: Invoked) -> list[Request]:
    try:
        return requests(routed.operation, call.arguments)
    except Refusal:
        return []


def exchanges(routed: Routed, presence: Presence) -> list[Plain]:
    found = [
        Plain(call, routed, _by_id(routed, request), reply)
        for call in routed.calls
        if not is_counting(routed.operation, call.arguments)
        for request, reply in _translated(routed, call, presence)
    ]
    absences = [each for each in found if each.reply.status == 404]
    tells = any(each.reply.body is not results.PASSED_OVER for each in absences)
    if routed.method.writes and (tells or len(absences) == len(found)):
        # If it tells of a missing entity, or never found any, those were there though nothing showed them.
        return [
            each._replace(reply=Reply(204)) if each.reply.body is results.PASSED_OVER else each
            for each in found
        ]
    return found


def _by_id(routed: Routed, request: Request) -> Request:
    operation, name = routed.operation, name_in(routed.operation, request)
    rows = (row for _, row in routed.kind.sightings) if routed.kind else ()
    named = (row for row in rows for field in operation.aliases if row.get(field) == name)
    id = next((row[operation.identity] for row in named if operation.identity in row), None)
    return request if id is None else naming(operation, request, exact.spell(id))


def _translated(routed: Routed, call: Invoked, presence: Presence) -> Iterator[tuple[Request, Reply]]:
    operation, sent = routed.operation, _requests(routed, call)
    lacking = [
        bool(routed.key) and presence.lacks(routed, call, name_in(routed.operation, each)) for each in sent
    ]
    if not _is_success(routed, call):
        is_plain_read = not (routed.method.writes or routed.key or call.failed)
        if len(sent) == 1 and not is_plain_read and not _lacks_its_fields(routed, call):
            says_absent = SAYS_ABSENT.search(exact.encode(results.failure_body(call.outcome)).decode())
            is_absent = lacking[0] and (operation.method != "PUT" or says_absent)
            yield sent[0], Reply(404 if is_absent else 400, results.failure_body(call.outcome))
        return
    bodies = results.bodies_of(operation, call.result)
    if operation.result.at is None:
        for request, lacks in zip(sent, lacking, strict=True):
            is_passed_over = lacks and operation.method != "PUT" and presence.is_listed(routed)
            yield request, Reply(404, results.PASSED_OVER) if is_passed_over else Reply(204)
    elif len(bodies) == len(sent) and (len(sent) == 1 or not routed.key):
        status = 201 if operation.method == "POST" and operation.path.count("/") == 1 and routed.kind else 200
        yield from ((request, Reply(status, body)) for request, body in zip(sent, bodies, strict=True))
    elif routed.key and operation.result.each:
        for request in sent:
            name = name_in(routed.operation, request)
            own = next((body for body in bodies if _is_named(routed, body, name)), None)
            yield request, Reply(404, results.PASSED_OVER) if own is None else Reply(200, own)
    elif routed.method.writes:  # It cannot be taken apart, and may have changed anything of its kind.
        yield Request("POST", f"/{paths.split(operation.path)[0]}/several", (), call.arguments), Reply(204)


def _is_success(routed: Routed, call: Invoked) -> bool:
    shape = routed.operation.result
    if call.failed:
        return False
    if shape.at is None:
        return bool(shape.counts) or exact.same(call.result, shape.frame)
    found = pointers.get(call.result, shape.at + (shape.entities or ""))
    if shape.each or (routed.payload and routed.payload.is_array):
        return type(found) is list
    is_expected = routed.payload is not None or shape.bare
    return found is not ABSENT and not (is_expected and (is_blank(found) or found == 0))


def _lacks_its_fields(routed: Routed, call: Invoked) -> bool:
    """The route knows nothing of that argument, so it would seem to fail for no reason."""
    argument = routed.operation.argument("fields")
    return (
        argument is not None
        and is_blank(pointers.get(call.arguments, argument.at))
        and not routed.operation.shown_for
    )


def _is_named(routed: Routed, body: Json, name: str) -> bool:
    assert routed.kind
    fields = [routed.kind.identity] if name.isdecimal() else routed.kind.keys
    return type(body) is dict and any(field in body and exact.spell(body[field]) == name for field in fields)
