"""Entities as a view or a reply shows them."""

from collections.abc import Collection, Mapping, Sequence

from rea.engine.answers import Answer
from rea.errors import Refusal
from rea.model.state import Entity
from rea.model.tools import Response
from rea.model.views import Reply
from rea.rules.expression import Scope, quoted
from rea.rules.inputs import Own
from rea.values import clocks, exact, pointers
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


def require(shown: JsonObject, required: Collection[str], entity: Entity) -> None:
    if lacking := [name for name in required if name not in shown]:
        raise Refusal(
            f"the state's entity {quoted(entity.id)} of {entity.collection} lacks {', '.join(lacking[:8])}, "
            "which every recorded answer of this tool carried; the recording never showed its value",
            "missing_field",
        )


def answer(response: Response, body: Json, state: JsonObject, *, exact_match: bool = False) -> Answer:
    replay = {"exact_match": exact_match, "record_ordinal": response.record_ordinal}
    return Answer(response.status, response.content_type, response.headers, body, replay, state)


def reply_with(reply: Reply, scope: Scope, state: JsonObject, entity: Entity | None = None) -> Answer:
    response = reply.response
    body = response.body
    if reply.kind == "entity" and entity is not None:
        shown = show(entity, "", reply.fields, reply.clock_formats)
        if len(shown) < len(reply.fields):
            require(shown, [name for name in reply.fields if name not in reply.optional], entity)
        body = pointers.put(body, reply.pointer, shown)
    for at, expression in reply.values.items():
        scope.name = at[1:]
        value = expression.produce(scope)
        if value is pointers.ABSENT and entity and isinstance(expression, Own):
            require({}, [expression.pointer[1:]], entity)
        body = pointers.put(body, at, value)
    headers = response.headers
    if reply.headers:
        headers = headers | {name: exact.spell(value.produce(scope)) for name, value in reply.headers.items()}
    if scope.by_convention:
        state = state | {"basis": "convention"}
    replay = {"exact_match": False, "record_ordinal": response.record_ordinal}
    return Answer(response.status, response.content_type, headers, body, replay, state)
