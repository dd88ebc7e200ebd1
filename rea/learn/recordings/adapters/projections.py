"""Reads that chose their own members. A route shows the most that any of them chose, unless `fields` says."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from rea.learn.recordings.adapters.answers import Plain
from rea.styles.calls import Selection, for_each_object
from rea.values import pointers
from rea.values.exact import Json, JsonObject


def with_projections(plain: Sequence[Plain]) -> Iterator[Plain]:
    by_route: dict[str, list[Plain]] = {}
    for each in plain:
        if each.request.method == "GET" and each.reply.status == 200:
            by_route.setdefault(each.routed.operation.path, []).append(each)
        else:
            yield each
    for reads in by_route.values():
        yield from _of_entities(reads) if reads[0].routed.payload else _of_document(reads)


def _chosen(each: Plain) -> Selection | None:
    """None if the call made no choice, and showed no row to tell what that gives."""
    routed, call = each.routed, each.call
    assert routed.payload
    if call.selection:
        selection = call.selection
        for step in pointers.split(routed.payload.at):
            selection = selection.get(step, {})
        return selection
    if routed.operation.result.bare:
        return {routed.operation.identity: {}}
    rows = routed.payload.rows(call) if routed.operation.argument("fields") else []
    return {name: {} for row in rows for name in row} or None


def _of_entities(reads: Sequence[Plain]) -> Iterator[Plain]:
    choices = [_chosen(each) for each in reads]
    widest: Selection = {}
    for choice in filter(None, choices):
        widest = _overlaid(widest, choice)

    def is_whole(name: str, inner: Selection) -> bool:
        """A member of which only a part was chosen would seem to have changed."""
        return inner == widest[name] or all((other or {}).get(name) != widest[name] for other in choices)

    names = [frozenset(name for name, inner in (c or {}).items() if is_whole(name, inner)) for c in choices]
    counts = Counter(filter(None, names))
    usual = max(counts, key=lambda each: (len(each), counts[each]), default=None)
    if any(choice is None for choice in choices) and not any(
        r.routed.operation.argument("fields") for r in reads
    ):
        usual = None  # The calls that cannot choose show the most.
    for each, chosen in zip(reads, names, strict=True):
        if not chosen:
            yield each
        elif found := _narrowed(each, chosen, is_usual=chosen == usual):
            yield found


def _narrowed(each: Plain, chosen: frozenset[str], *, is_usual: bool) -> Plain | None:
    operation, request = each.routed.operation, each.request
    if operation.identity not in chosen:
        return None  # Nothing says which entities it showed.

    def kept(row: JsonObject) -> JsonObject:
        return {name: value for name, value in row.items() if name in chosen or name == "__typename"}

    at = operation.result.entities or ""
    body = pointers.put(each.reply.body, at, for_each_object(pointers.get(each.reply.body, at), kept))
    query = request.query if is_usual else (*request.query, ("fields", ",".join(sorted(chosen))))
    return each._replace(request=replace(request, query=query), reply=replace(each.reply, body=body))


def _of_document(reads: Sequence[Plain]) -> Iterator[Plain]:
    """What one read did not choose is as the last read showed it, or else as the next one does."""
    lines: dict[object, list[Plain]] = {}
    for each in sorted(reads, key=lambda each: each.call.position):
        lines.setdefault((each.call.position[0], each.request.query), []).append(each)
    for line in lines.values():
        whole: Json = {}
        for each in reversed(line):
            whole = _overlaid(whole, each.reply.body, each.call.selection)
        for each in line:
            whole = _overlaid(whole, each.reply.body, each.call.selection)
            chooses = each.call.selection or each.routed.operation.argument("fields")
            yield each._replace(reply=replace(each.reply, body=whole)) if chooses else each


def _overlaid(under: Json, over: Json, selection: Selection | None = None) -> Json:
    """Objects are merged as deep as the selection goes."""
    if type(under) is not dict or type(over) is not dict:
        return over
    inner = {n: (selection or {}).get(n) for n in over}
    return under | {
        n: _overlaid(under.get(n), v, inner[n]) if selection is None or inner[n] else v
        for n, v in over.items()
    }
