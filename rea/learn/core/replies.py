"""How an entity write answers: with the entity, its id, nothing, or as recorded."""

from msgspec.structs import replace

from rea.capture.bodies import is_json
from rea.learn.observations.observer import Write
from rea.learn.state.merging import clock_formats
from rea.learn.writes.no_plan import NoPlan
from rea.model.model import Model
from rea.model.plans import WritePlan
from rea.model.views import Reply
from rea.rules.expression import Expression
from rea.rules.inputs import Own
from rea.rules.templates import around, token_spans
from rea.rules.transforms import Transform
from rea.values import paths, pointers
from rea.values.pointers import ABSENT


def reply_of(model: Model, aim: WritePlan, write: Write) -> Reply:
    response = write.event.response
    if response is None:
        raise NoPlan("body-unusable", "its response was not kept")
    body = write.event.record.response
    if write.event.json is ABSENT and is_json(body) and (body.text or "").lstrip().startswith(("{", "[")):
        # It may well show this one entity, and could only be repeated as it is for every other.
        raise NoPlan("body-unusable", "its response is not JSON that the state can hold")
    id = Own(pointers.join([model.type[aim.type].id_field]))
    headers = _headers_with_id(response.headers, id, write)
    if write.answered is not None and write.answered_at is not None:
        frame = replace(response, body=pointers.put(write.event.json, write.answered_at, None))
        formats = clock_formats([(write.answered, write.before.fields)]) if write.before else {}
        return Reply(frame, "entity", write.answered_at, tuple(write.answered), (), formats, headers=headers)
    if write.id_at is not None:
        named = pointers.get(write.event.json, write.id_at)
        stored = (write.after or {}).get(model.type[aim.type].id_field, named)
        value = (
            id if type(named) is type(stored) else Transform(id, "text" if type(named) is str else "number")
        )
        return Reply(response, "identity", write.id_at, values={write.id_at: value}, headers=headers)
    return Reply(response, "recorded" if response.content_type else "empty", headers=headers)


def _headers_with_id(headers: dict[str, str], id: Own, write: Write) -> dict[str, Expression]:
    found: dict[str, Expression] = {}
    for name, text in headers.items() if write.key else ():
        assert write.key
        is_text = type(pointers.get(write.after or {}, id.pointer)) is str
        spans = token_spans(text, paths.encode(write.key[2]))
        if spans and "location" in name:
            found[name] = around(text, [(spans[-1], Transform(id, "percent-encode") if is_text else id)])
    return found
