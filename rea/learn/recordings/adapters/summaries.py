"""Methods that give only the ids of another's rows, or their number. They share its route."""

from contextlib import suppress

from msgspec.structs import replace

from rea.errors import Refusal
from rea.learn.recordings.adapters.calls import Invoked
from rea.learn.recordings.adapters.routed import (
    Routed,
)
from rea.model.endpoints import Operation, Result
from rea.styles.arguments import SAID, requests, several
from rea.values import pointers


def lists_ids(routed: Routed) -> bool:
    assert routed.kind
    assert routed.payload
    ids = [
        id for call in routed.method.successes for id in several(pointers.get(call.result, routed.payload.at))
    ]
    return any(type(id) in (str, int) and routed.kind.shows(routed.kind.identity, id) for id in ids)


def on_route_of(whole: Routed, routed: Routed, result: Result) -> Routed:
    """On the route of a list, with that list's names for the positions that both have."""
    theirs = {each.at: each for each in whole.operation.arguments if each.role in SAID}
    own = {each.at: each for each in routed.operation.arguments if each.role != "member"}
    arguments = {each.at: each for each in routed.operation.arguments} | theirs | own
    operation = replace(routed.operation, method="GET", path=whole.operation.path, result=result)
    wrappers = tuple(dict.fromkeys((*operation.wrappers, *whole.operation.wrappers)))
    return routed._replace(
        operation=replace(operation, arguments=tuple(arguments.values()), wrappers=wrappers)
    )


def counts_rows_of(whole: Routed, routed: Routed) -> str | None:
    """The place of a number that equalled the length of the list, when both were asked the same."""
    assert whole.payload
    like = on_route_of(whole, routed, Result()).operation

    def line(operation: Operation, call: Invoked) -> object:
        with suppress(Refusal):
            return {
                pair for each in requests(operation, call.arguments) for pair in each.query if pair[1] != "0"
            }
        return None

    lengths = [(line(whole.operation, c), len(whole.payload.rows(c))) for c in whole.calls if not c.failed]
    for call in routed.method.successes:
        found = [
            (at, value)
            for at, value in [("", call.result), *pointers.leaves(call.result)]
            if type(value) is int
        ]
        # A count that takes the list's conditions needs no such proof.
        says_so = routed.method.verb == "count" and like.argument("conditions") is not None
        if len(found) == 1 and (says_so or (line(like, call), found[0][1]) in lengths):
            return found[0][0]
    return None
