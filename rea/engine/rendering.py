"""Entities as a view or a reply shows them."""

from collections.abc import Callable, Collection, Mapping, Sequence

from msgspec.structs import replace

from rea.engine.answers import Answer
from rea.engine.store import Store
from rea.errors import Refusal
from rea.model.state import Entity
from rea.model.tools import Response
from rea.model.views import Reply
from rea.rules.expression import Scope, quoted
from rea.rules.inputs import Own
from rea.values import basis, clocks, exact, pointers
from rea.values.basis import NO_MARKS, UNKNOWN, Marks, NeedsUnknown
from rea.values.clocks import ClockFormat
from rea.values.exact import Json, JsonObject


def show(entity: Entity, tool: str, fields: Sequence[str], formats: Mapping[str, ClockFormat]) -> JsonObject:
    held, own = entity.fields, entity.view_fields.get(tool)
    if own:
        held = held | own
    shown = {name: held[name] for name in fields if name in held}
    for name, spelling in formats.items():
        if name in shown and not (own and name in own):
            shown[name] = clocks.respell(shown[name], spelling)
    return shown


def show_marked(
    entity: Entity, tool: str, fields: Sequence[str], formats: Mapping[str, ClockFormat]
) -> JsonObject:
    shown = show(entity, tool, fields, formats)
    if not entity.has_marks:
        return shown
    marked = basis.forget(
        basis.marked(shown, entity.unknown, entity.assumed), entity.view_unknown.get(tool, ())
    )
    return {name: marked[name] for name in fields if name in marked}


def completed(shown: JsonObject, required: Collection[str], entity: Entity, *, whole: bool) -> JsonObject:
    """What an entity lacks is unknown, or where answers must be `whole`, refused."""
    lacking = [name for name in required if name not in shown]
    if lacking and whole:
        raise Refusal(
            f"the state's entity {quoted(entity.id)} of {entity.collection} lacks {', '.join(lacking[:8])}, "
            "which every recorded answer of this tool carried; the recording never showed its value",
            "missing_field",
        )
    return shown | dict.fromkeys(lacking, UNKNOWN)


def with_basis(state: JsonObject, marks: Marks = NO_MARKS, *, all_assumed: bool = False) -> JsonObject:
    """An answer's `state`, naming what is unknown and what is assumed in its body."""
    if marks.unknown:
        if "" in marks.unknown:
            raise NeedsUnknown("the whole answer to this call is unknown")
        state = state | {"unknown": list(marks.unknown)}
    if all_assumed or marks.assumed:
        whole = [""] if all_assumed and "" not in marks.assumed else []
        state = state | {"basis": "convention", "assumed": [*whole, *marks.assumed]}
    return state


def rearranged(answer: Answer, arrange: Callable[[Json], Json], *, always: bool = False) -> Answer:
    """The answer with its body in another arrangement, and its pointers into that."""
    state = answer.state
    if not always and "unknown" not in state and "assumed" not in state:
        return replace(answer, body=arrange(answer.body))
    assumed = state.get("assumed", ())
    marked = basis.marked(answer.body, state.get("unknown", ()), filter(None, assumed))
    body, marks = basis.separated(arrange(marked))
    rest = {name: value for name, value in state.items() if name not in ("unknown", "assumed", "basis")}
    return replace(answer, body=body, state=with_basis(rest, marks, all_assumed="" in assumed))


def unknown_in(store: Store, tool: str, parents: Sequence[str]) -> list[str]:
    """Pointers to what writes have made unknown in a tool's answers, for calls below these entities."""
    readers = (tool, *(f"{tool}/{parent}" for parent in parents))
    return sorted({at for reader in readers for at in store.unknown_answers.get(reader, ())})


def without(answer: Answer, places: Sequence[str], tool: str) -> Answer:
    """The answer, in which whatever stood at the pointers is unknown."""
    if "" in places:
        raise NeedsUnknown(f"an earlier write changed what {tool} answers, in a way that is not modelled")
    return rearranged(answer, lambda body: basis.forget(body, places), always=True)


def answer(response: Response, body: Json, state: JsonObject, *, exact_match: bool = False) -> Answer:
    replay = {"exact_match": exact_match, "record_ordinal": response.record_ordinal}
    return Answer(response.status, response.content_type, response.headers, body, replay, state)


def reply_with(
    reply: Reply, scope: Scope, state: JsonObject, entity: Entity | None = None, *, whole: bool = True
) -> Answer:
    """`whole`: refuse if the entity lacks a member, which is otherwise unknown."""
    response = reply.response
    body = response.body
    if reply.kind == "entity" and entity is not None:
        shown = show_marked(entity, "", reply.fields, reply.clock_formats)
        if len(shown) < len(reply.fields):
            needed = [name for name in reply.fields if name not in reply.optional]
            shown = completed(shown, needed, entity, whole=whole)
        body = pointers.put(body, reply.pointer, shown)
    for at, expression in reply.values.items():
        scope.name = at[1:]
        value = scope.marked(expression.produce)
        if value is pointers.ABSENT and entity and isinstance(expression, Own):
            (value,) = completed({}, [expression.pointer[1:]], entity, whole=whole).values()
        body = basis.put(body, at, value)
    headers = response.headers
    if reply.headers:
        made = {name: scope.marked(value.produce) for name, value in reply.headers.items()}
        headers = {name: exact.spell(value) for name, value in basis.plain(headers | made).items()}
    body, marks = basis.separated(body)
    state = with_basis(state, marks, all_assumed=scope.by_convention)
    replay = {"exact_match": False, "record_ordinal": response.record_ordinal}
    return Answer(response.status, response.content_type, headers, body, replay, state)
