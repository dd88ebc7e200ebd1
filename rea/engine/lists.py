"""Reads of a collection."""

from contextlib import suppress

from msgspec import Struct

from rea.engine import extents, items, rendering
from rea.engine.answers import Answer
from rea.engine.calls import Call, line_of
from rea.engine.list_rows import Source, source_of
from rea.engine.store import Store
from rea.errors import Refusal
from rea.model.model import Model
from rea.model.state import RETIRED, Entity
from rea.model.views import Line, View
from rea.rules.expression import quoted
from rea.rules.queries.calls import ListCall, Page
from rea.rules.queries.rows import Test, kept
from rea.values import basis, paths, pointers
from rea.values.basis import NO_MARKS
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT


class Listing(Struct, frozen=True):
    answer: Answer
    collections: list[str]
    entities: list[Entity]  # those listed
    is_whole: bool  # so an entity that is not listed does not exist


def read(model: Model, view: View, call: Call, store: Store) -> Answer:
    if answer := items.missing_ancestor(model, call, store):
        return answer
    try:
        found = listing(model, view, call, store)
    except Refusal as refusal:
        if view.query is None:
            raise
        try:
            return items.recorded(model, view, call, store)
        except Refusal:
            raise refusal from None
    if found and view.query and view.query.restyled_by(list_call(model, view, call)):
        with suppress(Refusal):  # The recording has the members that the state would leave out.
            return items.recorded(model, view, call, store)
    return found.answer if found else items.recorded(model, view, call, store)


def listing(model: Model, view: View, call: Call, store: Store) -> Listing | None:
    """The list as the state answers it, or None for a call that the state does not answer."""
    if view.query:
        return _queried(model, view, call, store)
    line = choose_line(view, call)
    if line is None:
        return None
    if line.members is None:
        entities = list(store.members(view.type, line.target))
        if call.query and line.page_size is not None and len(entities) > line.page_size:
            return None
    else:
        entities = [_recorded_member(view, line, id, store) for id in line.members]
    shown = [items.shown_by(model, view, entity, store) for entity in entities]
    body = pointers.put(line.response.body, view.pointer, [row for row, _ in shown])
    for at in line.counters:
        body = pointers.put(body, at, type(pointers.get(body, at))(len(entities)))
    state = {"source": "state", "view": "list", "type": view.type, "collection": line.target}
    state["membership"] = "all" if line.members is None else "recorded"
    if any(may_be_marked for _, may_be_marked in shown):
        body, marks = basis.separated(body)
        state = rendering.with_basis(state, marks)
    headers = line.response.headers | dict.fromkeys(line.counter_headers, str(len(entities)))
    replay = {
        "exact_match": line_of(call.query) == line.query,
        "record_ordinal": line.response.record_ordinal,
    }
    answer = Answer(line.response.status, line.response.content_type, headers, body, replay, state)
    return Listing(answer, [line.target], entities, line.members is None)


def choose_line(view: View, call: Call) -> Line | None:
    """The line that the call names: verbatim spellings first, then in recorded order."""
    if call.body is not ABSENT and call.body:
        return None
    asked = line_of(call.query)
    if len(dict(asked)) < len(asked):
        return None
    close = [(line, fit) for line in view.lines if (fit := call.closeness(line.spelled)) is not None]
    fitting = [pair for pair in close if pair[0].query == asked]
    if not fitting and not asked and view.shape == "list":
        fitting = [pair for pair in close if pair[0].members is None]
    return max(fitting, key=lambda pair: pair[1])[0] if fitting else None


def _recorded_member(view: View, line: Line, id: str, store: Store) -> Entity:
    entity = store.get(view.type, line.target, id)
    if entity is None:
        raise Refusal(
            f"this call of {view.tool} lists the members that it was recorded with, and the state no "
            f"longer holds {quoted(id)}",
            "entity_not_found",
        )
    return entity


def list_call(model: Model, view: View, call: Call, *, as_learned: bool = False) -> ListCall:
    assert view.address
    narrowed = len(paths.parameters(view.type)) if view.address.in_collection else view.address.within
    unused = dict(list(zip(call.tool.params, call.values, strict=True))[narrowed:])
    if view.address.parents:
        unused = {}
    # Some clients repeat a path parameter in the query, where it narrows nothing further.
    query = tuple(pair for pair in call.query if pair not in zip(call.tool.params, call.values, strict=True))
    body = None if call.body is ABSENT else call.body
    return ListCall(model.origin + call.path, query, body, unused, as_learned)


def _envelope_of(page: Page, view: View) -> Json:
    """The body without its rows, which may be many."""
    has_rows = type(pointers.get(page.body, view.pointer)) is list and page.rows
    return pointers.put(page.body, view.pointer, None) if has_rows else page.body


def _queried(model: Model, view: View, call: Call, store: Store) -> Listing:
    assert view.query and view.address and view.response
    collections, rows, entity_of = source_of(model, view, call, store)
    listed = not view.address.in_collection or any(
        (view.type, name) in model.is_listed or name == view.unfinished for name in collections
    )
    if view.partition:
        listed = extents.check_part(model, view, call, store)
    elif not listed and not extents.holds_collection(model, view.type, call, store):
        raise Refusal(f"the recording never listed {call.path}, so its members are unknown", "not_recorded")
    extents.check_parents(view, store)
    held = len(rows)
    if all(condition.field.path != (RETIRED,) for condition in view.query.selection.defaults):
        rows = kept(Test(RETIRED, lambda row: RETIRED not in entity_of(row).fields), rows)
    extents.check_filtered_fields(model, view, call, Source(collections, rows, entity_of))
    marked_rows: list[bool] = []

    def show(row: JsonObject) -> JsonObject:
        shown, may_be_marked = items.shown_by(model, view, entity_of(row), store)
        marked_rows.append(may_be_marked)
        return shown

    as_learned = not store.writes and store.is_as_learned(view.type)
    asked = list_call(model, view, call, as_learned=as_learned)
    page = view.query.run(asked, rows, show)
    state = {"source": "state", "view": "list", "type": view.type, "membership": "all"}
    if len(collections) == 1:
        state["collection"] = collections[0]
    body, marks = page.body, NO_MARKS
    if any(marked_rows) or view.query.restyled_by(asked) or basis.holds_marks(_envelope_of(page, view)):
        body, marks = basis.separated(body)
    is_assumed = page.by_convention or len(rows) < held or not listed or view.any_order
    is_assumed |= view.type in store.assumed_types
    state = rendering.with_basis(state, marks, all_assumed=is_assumed)
    replay = {
        "exact_match": line_of(call.query) in view.queries,
        "record_ordinal": view.response.record_ordinal,
    }
    answer = Answer(page.status, view.response.content_type, basis.plain(page.headers), body, replay, state)
    shown = [entity_of(row) for row in page.rows]
    return Listing(answer, collections, shown, is_whole=len(shown) == len(rows) and not view.query.gap)
