"""What a method shows and takes beyond its route, as its own calls tell, or those of other methods."""

from collections.abc import Sequence

from msgspec.structs import replace

from rea.learn.recordings.adapters.routed import (
    Routed,
    entities_named,
)
from rea.model.endpoints import Operation
from rea.styles.arguments import SAID
from rea.styles.resolving import spelled_fields
from rea.values import pointers
from rea.values.exact import Json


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


def with_shared_arguments(routes: Sequence[Routed]) -> list[Routed]:
    """`invoice.search` takes its positional arguments, and its list of fields, as `party.search` does."""

    def form(routed: Routed) -> tuple[str, bool] | None:
        is_read = not routed.method.writes and "." in routed.method.label
        return (routed.method.label.rpartition(".")[2], routed.key is None) if is_read else None

    def shared(routed: Routed) -> Routed:
        alike = [other.operation for other in routes if form(routed) and form(other) == form(routed)]
        theirs = {
            a.at: a
            for other in alike
            for a in other.arguments
            if (a.role in SAID and a.at[-1:].isdecimal() and not routed.key)
            or (a.role in ("fields", "count") and routed.payload)
        }
        own = {a.at: a for a in routed.operation.arguments if a.at not in theirs or a.role != "member"}
        around = (
            at for other in alike for at in other.wrappers if any(a.startswith(f"{at}/") for a in theirs)
        )
        wrappers = tuple(dict.fromkeys((*routed.operation.wrappers, *around)))
        operation = replace(routed.operation, arguments=tuple((theirs | own).values()), wrappers=wrappers)
        blank = _with_room(routed.operation, operation)
        return with_fields(routed._replace(operation=replace(operation, blank=blank)))

    return list(map(shared, routes))


def _with_room(recorded: Operation, shared: Operation) -> Json:
    """The blank call, with a place for each shared argument, and the fields that were recorded."""
    blank, fields = recorded.blank, shared.argument("fields")
    for at in shared.wrappers:
        above, _, step = at.rpartition("/")
        if type(held := pointers.get(blank, above)) is list and step == str(len(held)):
            blank = pointers.put(blank, above, [*held, {}])
    for each in recorded.arguments:
        if fields and each.at == fields.at and each.role == "member":
            blank = pointers.put(blank, each.at, each.example)
    return blank


def with_numbers_as_text(routes: Sequence[Routed]) -> list[Routed]:
    """An application that shows every value as text, though it was sent a number, takes either."""
    rows = [row for kind in {routed.kind for routed in routes} if kind for _, row in kind.sightings]
    if any(type(value) in (int, float) for row in rows for value in row.values()):
        return list(routes)
    numerals = {
        name for row in rows for name, value in row.items() if type(value) is str and value.isdecimal()
    }
    written = (a for r in routes if r.method.writes for a in r.operation.arguments if a.role == "member")
    if not any(type(each.example) is int and each.name in numerals for each in written):
        return list(routes)

    def own(routed: Routed) -> tuple[str, ...]:
        return tuple(sorted(numerals & routed.kind.fields)) if routed.kind and routed.method.writes else ()

    return [each._replace(operation=replace(each.operation, numerals=own(each))) for each in routes]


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
