"""What a method shows and takes beyond its route, as its own calls tell, or those of other methods."""

from collections.abc import Sequence

from msgspec.structs import replace

from rea.learn.recordings.adapters.routed import (
    Routed,
    entities_named,
)
from rea.styles.arguments import SAID
from rea.styles.resolving import spelled_fields
from rea.values import pointers


def with_aliases(routes: Sequence[Routed]) -> list[Routed]:
    """Where one call named an entity by another field than its id, its other methods may too."""
    named = (
        (kind, name)
        for r in routes
        for call in r.calls
        for kind, field, name in entities_named(r, call)
        if field == kind.identity
    )
    others = [
        (kind, name)
        for kind, name in named
        if not str(name).isdecimal() and not kind.shows(kind.identity, name)
    ]
    aliases = dict.fromkeys(
        (kind, field) for kind, name in others for field in kind.keys if kind.shows(field, name)
    )

    def own(routed: Routed) -> tuple[str, ...]:
        is_by_id = routed.key is not None and routed.key.field == routed.operation.identity
        return tuple(field for kind, field in aliases if kind is routed.kind and is_by_id)

    return [each._replace(operation=replace(each.operation, aliases=own(each))) for each in routes]


def with_positions_named(routes: Sequence[Routed]) -> list[Routed]:
    """`invoice.search` takes its positional arguments as `party.search` does."""

    def form(routed: Routed) -> str | None:
        is_list = not (routed.method.writes or routed.key) and "." in routed.method.label
        return routed.method.label.rpartition(".")[2] if is_list else None

    def named(routed: Routed) -> Routed:
        alike = (other.operation for other in routes if form(routed) and form(other) == form(routed))
        theirs = {
            a.at: a for other in alike for a in other.arguments if a.role in SAID and a.at[-1:].isdecimal()
        }
        own = {a.at: a for a in routed.operation.arguments if a.at not in theirs or a.role != "member"}
        return routed._replace(operation=replace(routed.operation, arguments=tuple((theirs | own).values())))

    return list(map(named, routes))


def with_ids_shown(routes: Sequence[Routed]) -> list[Routed]:
    """Where one method shows an id that it was not asked for, the others are taken to."""
    if not any(each.operation.identity in each.operation.always_shown for each in routes):
        return list(routes)
    return [
        each._replace(operation=replace(each.operation, always_shown=(each.operation.identity,)))
        if each.payload and each.operation.argument("fields") and not each.operation.always_shown
        else each
        for each in routes
    ]


def with_fields(routed: Routed) -> Routed:
    """What the method shows besides the fields that it is asked for, and when it is asked for none."""
    argument, payload = routed.operation.argument("fields"), routed.payload
    if argument is None:
        return routed
    always: dict[str, None] = {}
    shown_for: dict[str, tuple[str, ...]] = {}
    for call in routed.method.successes:
        asked = pointers.get(call.arguments, argument.at)
        rows = payload.rows(call) if payload else [call.result]
        added = {each.name for each in routed.operation.arguments if each.role == "expansion"}
        shown = dict.fromkeys(name for row in rows if type(row) is dict for name in row if name not in added)
        if type(asked) is list and asked:
            always |= {name: None for name in shown if name not in asked}
        elif shown:
            shown_for[spelled_fields(asked)] = tuple(shown)
    result = replace(routed.operation.result, entities="") if payload is None else routed.operation.result
    operation = replace(routed.operation, always_shown=tuple(always), shown_for=shown_for, result=result)
    return routed._replace(operation=operation)
