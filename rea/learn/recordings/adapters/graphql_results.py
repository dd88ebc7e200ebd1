"""Recorded GraphQL results as the learner takes them: types set aside, and connections as lists."""

import dataclasses
from collections.abc import Sequence

from rea.learn.recordings.adapters import cursors
from rea.learn.recordings.adapters.calls import Invoked, tells_failure
from rea.model.endpoints import Connection
from rea.styles.calls import for_each_object
from rea.styles.graphql import connections
from rea.styles.graphql.documents import TYPENAME, Field
from rea.styles.graphql.roots import Root
from rea.styles.graphql.selections import stored
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT


def with_result(call: Invoked, result: Json) -> Invoked:
    return dataclasses.replace(call, outcome=call.outcome._replace(result=result))


def typenames_in(own: Sequence[tuple[Root, Invoked]]) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}

    def note(field: Field, value: Json, path: str, place: str) -> None:
        for shown in value if type(value) is list else [value]:
            for each in field.fields if type(shown) is dict else ():
                if each.name == TYPENAME and type(shown.get(each.key)) is str:
                    found.setdefault(path + place, set()).add(shown[each.key])
                elif each.key in shown and place and each.name not in ("node", "nodes"):
                    note(each, shown[each.key], path, f"#{each.name}")
                elif each.key in shown:
                    inner = path if place else f"{path}/{each.name}"
                    note(each, shown[each.key], inner, "#" * connections.is_connection(each))

    for root, call in own:
        if not tells_failure(stored(root.field, call.result)):
            note(root.field, call.result, "", "#" * connections.is_connection(root.field))
    return found


def untyped(value: Json, mixed: set[str]) -> Json:
    """An object keeps its type only where others stand in the same place."""

    def members(held: JsonObject) -> JsonObject:
        kept = (name for name in held if name != TYPENAME or str(held[name]) in mixed)
        return {name: untyped(held[name], mixed) for name in kept}

    return for_each_object(value, members)


def as_lists(own: Sequence[tuple[Root, Invoked]]) -> tuple[list[Invoked], Connection]:
    """Each page as `{"nodes": [...]}`, at an offset. A page that holds every row is the list itself."""
    calls, reads = [], []
    for root, call in own:
        result = stored(root.field, call.result) if type(call.result) is dict else call.result
        if call.outcome.error is not ABSENT or result is None or tells_failure(result):
            others = {name: value for name, value in call.arguments.items() if name not in connections.PAGING}
            calls.append(dataclasses.replace(with_result(call, result), arguments=others))
        elif connections.is_connection(root.field) and not connections.only_counts(root.field):
            page = connections.page_in(root.field, call.result)
            rows = stored(connections.node_of(root.field), page.rows)
            reads.append((call, cursors.Read(call.arguments, page._replace(rows=rows))))
    starts = cursors.starts_of([read for _, read in reads])
    placed = [
        (call, read, start) for (call, read), start in zip(reads, starts, strict=True) if start is not None
    ]
    more = [read.page.has_more(read.arguments, start) for _, read, start in placed]
    has_totals = all(read.page.total is not None for _, read, _ in placed)
    for (call, read, start), has_more in zip(placed, more, strict=True):
        paging = {"limit": connections.size_in(read.arguments) or len(read.page.rows), "offset": start}
        arguments = read.others | ({} if read.page.is_whole(read.arguments) else paging)
        result = {"nodes": read.page.rows} | ({"total": read.page.total} if has_totals else {})
        result |= {} if None in more else {"has_more": has_more}
        selection = {"nodes": call.selection}
        calls.append(dataclasses.replace(with_result(call, result), arguments=arguments, selection=selection))
    return sorted(calls, key=lambda call: call.position), cursors.learn_connection(
        [read for _, read in reads]
    )
