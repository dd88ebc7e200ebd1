"""The state as one JSON document: what `data/get` reports and `data/add` takes."""

from collections.abc import Iterator
from typing import Any, NoReturn

import msgspec
from msgspec.structs import replace

from rea.engine.snapshot import Snapshot
from rea.engine.store import Store
from rea.errors import BadInput, OverLimit
from rea.model.model import Model
from rea.model.state import Document, Entity, Key
from rea.rules.expression import quoted
from rea.values import basis, exact, paths, pointers
from rea.values.basis import Marks
from rea.values.budget import MIB
from rea.values.exact import Json, JsonObject

STATE_VERSION = 2  # It adds `unknown` and `assumed`. A state that has neither is written as version 1.
MAX_STATE_BYTES = 32 * MIB
_KINDS = {dict: "an object", list: "an array", str: "a string", int: "an integer"}


def encode(model: Model, store: Store) -> bytes:
    entities = [entity for type in model.type for entity in store.entities(type)]
    has_marks = any(e.has_marks for e in entities) or any(d.unknown or d.assumed for d in store.documents())
    state = {
        "version": STATE_VERSION if has_marks or store.unknown_answers or store.assumed_types else 1,
        "state_evidence_id": model.state_evidence_id,
        "types": model.types,
        "entities": entities,
        "documents": store.documents(),
    }
    if store.unknown_answers:
        state["unknown"] = store.unknown_answers
    if store.assumed_types:
        state["assumed"] = sorted(store.assumed_types)
    return exact.encode({"rea_state": state})


def report(model: Model, store: Store) -> JsonObject:
    document: JsonObject = msgspec.json.decode(encode(model, store))
    return document


def room_in(model: Model, snapshot: Snapshot) -> int:
    """The bytes by which the snapshot's document may grow; negative when it is already too large."""
    return MAX_STATE_BYTES - len(encode(model, Store(snapshot)))


def learned(model: Model) -> Snapshot:
    return Snapshot(model.entities, model.documents, model.listed)


def load(model: Model, document: Json) -> tuple[Snapshot, int]:
    """The document as a snapshot, with its room to grow; or `BadInput` naming the first fault."""
    state = _member(_object(document, "", {"rea_state"}), "", "rea_state", dict)
    at = "/rea_state"
    version = _member(state, at, "version", int)
    if not 1 <= version <= STATE_VERSION:
        _fault(f"{at}/version", f"is {version}, and this rea reads versions up to {STATE_VERSION}")
    _object(
        state, at, {"version", "state_evidence_id", "types", "entities", "documents", "unknown", "assumed"}
    )
    _member(state, at, "state_evidence_id", str, "")
    for place, found in _each(state, "types", []):
        _type_named(model, _member(_object(found, place), place, "collection_template", str), place)
    entities: dict[Key, Entity] = {}
    for place, found in _each(state, "entities"):
        entity = _entity(model, found, place)
        if entities.setdefault(entity.key, entity) is not entity:
            _fault(f"{place}/id", f"repeats {quoted(entity.id)} in {entity.collection}")
    documents: dict[str, Document] = {}
    for place, found in _each(state, "documents", []):
        held = _document(model, found, place)
        if documents.setdefault(held.path, held) is not held:
            _fault(f"{place}/path", f"repeats {quoted(held.path)}")
    spellings = [*model.listed, *dict.fromkeys((entity.type, entity.collection) for entity in model.entities)]
    unknown = _by_read_tool(model, state, at, "unknown", whole=True)
    assumed = [_type_named(model, name, place) for place, name in _each(state, "assumed", [])]
    snapshot = Snapshot(
        entities.values(),
        documents.values(),
        spellings,
        learned=False,
        unknown_answers=unknown,
        assumed_types=assumed,
    )
    room = room_in(model, snapshot)
    if room < 0:
        raise OverLimit(
            f"the state would be reported as {MAX_STATE_BYTES - room:,} bytes; the limit is 32 MiB"
        )
    return snapshot, room


def _entity(model: Model, found: Json, at: str) -> Entity:
    _object(found, at, set(Entity.__struct_fields__))
    collection = _member(found, at, "collection", str)
    fitting = [name for name in model.type if paths.match(name, collection) is not None]
    type = _member(found, at, "type", str, fitting[0] if fitting else None)
    _type_named(model, type, f"{at}/type")
    if type not in fitting:
        _fault(f"{at}/collection", f"is not a path of {type}")
    collection = paths.fill(type, paths.match(type, collection) or ())
    id, fields = _member(found, at, "id", str), _member(found, at, "fields", dict)
    exact.check(fields, f"{at}/fields")
    id_field = model.type[type].id_field
    held = fields.get(id_field)
    if exact.kind_of(held) not in ("string", "number") or exact.spell(held) != id:
        _fault(f"{at}/fields{pointers.join([id_field])}", f"must hold the entity's id, {quoted(id)}")
    view_fields = _member(found, at, "view_fields", dict, {})
    for tool, values in view_fields.items():
        place = f"{at}/view_fields{pointers.join([tool])}"
        if tool not in model.view:
            _fault(place, "names no read tool")
        exact.check(_object(values, place), place)
    ordinals = _member(found, at, "record_ordinals", list, [])
    if any(exact.kind_of(n) != "number" or not isinstance(n, int) for n in _checked(ordinals, at)):
        _fault(f"{at}/record_ordinals", "must hold integers")
    entity = Entity(type, collection, id, exact.copy(fields), exact.copy(view_fields), tuple(ordinals))
    marks = _marks(found, at)
    if "view_unknown" in found:
        entity = replace(entity, view_unknown=_by_read_tool(model, found, at, "view_unknown"))
    return entity.holding(basis.marked(entity.fields, *marks)) if any(marks) else entity


def _marks(found: JsonObject, at: str) -> Marks:
    """A value that the document gives is known, even if `unknown` still names its place."""
    return Marks(*(_pointers(found, at, name) if name in found else () for name in Marks._fields))


def _by_read_tool(
    model: Model, holder: JsonObject, at: str, name: str, *, whole: bool = False
) -> dict[str, tuple[str, ...]]:
    found = _member(holder, at, name, dict, {})
    for tool in found:
        if (tool.partition("/")[0] if whole else tool) not in model.view:
            _fault(f"{at}/{name}{pointers.join([tool])}", "names no read tool")
    return {tool: _pointers(found, f"{at}/{name}", tool, whole=whole) for tool in found}


def _pointers(holder: JsonObject, at: str, name: str, *, whole: bool = False) -> tuple[str, ...]:
    places = _member(holder, at, name, list)
    for index, place in enumerate(places):
        is_pointer = type(place) is str and (place.startswith("/") or (whole and not place))
        if not is_pointer or place.count("/") > exact.MAX_DEPTH:
            _fault(f"{at}/{name}/{index}", 'must be a JSON pointer to a member, such as "/total"')
        exact.check(place, f"{at}/{name}/{index}")
    return tuple(places)


def _checked(ordinals: list[Json], at: str) -> list[Json]:
    exact.check(ordinals, f"{at}/record_ordinals")
    return ordinals


def _document(model: Model, found: Json, at: str) -> Document:
    _object(found, at, set(Document.__struct_fields__))
    path = _member(found, at, "path", str)
    known = next((document for document in model.documents if document.path == path), None)
    if known is None:
        _fault(f"{at}/path", "is not the path of one of this twin's documents")
    if _member(found, at, "tool", str, known.tool) != known.tool:
        _fault(f"{at}/tool", f"must be {known.tool}")
    if "value" not in found:
        _fault(f"{at}/value", "is missing")
    exact.check(found["value"], f"{at}/value")
    ordinal = _member(found, at, "record_ordinal", int) if "record_ordinal" in found else None
    value, marks = basis.separated(basis.marked(exact.copy(found["value"]), *_marks(found, at)))
    return Document(known.tool, path, value, ordinal, *marks)


def _type_named(model: Model, name: Json, at: str) -> str:
    exact.check(name, at)
    if type(name) is not str or name not in model.type:
        _fault(at, f"names the type {quoted(name)}; this twin has {', '.join(model.type) or 'none'}")
    return str(name)


def _each(state: JsonObject, name: str, default: list[Json] | None = None) -> Iterator[tuple[str, Json]]:
    found = _member(state, "/rea_state", name, list, default)
    return ((f"/rea_state/{name}/{index}", item) for index, item in enumerate(found))


def _object(value: Json, at: str, members: set[str] | None = None) -> JsonObject:
    if type(value) is not dict:
        _fault(at, "must be an object")
    for name in value:
        if members is not None and name not in members:
            _fault(at + pointers.join([name]), f"is not one of {', '.join(sorted(members))}")
    return value


def _member(holder: JsonObject, at: str, name: str, kind: type, default: Any = None) -> Any:
    if name not in holder and default is None:
        _fault(f"{at}/{name}", "is missing")
    value = holder.get(name, default)
    if type(value) is not kind:
        _fault(f"{at}/{name}", f"must be {_KINDS[kind]}")
    if kind in (str, int):
        exact.check(value, f"{at}/{name}")
    return value


def _fault(at: str, problem: str) -> NoReturn:
    raise BadInput(f"{at or '/'}: {problem}".encode(errors="backslashreplace").decode(), "invalid_state")
