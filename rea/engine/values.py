"""Reads that list one field's values over a type's entities: their ids, or the tags in use."""

from rea.engine import list_rows, rendering
from rea.engine.answers import Answer
from rea.engine.calls import Call, line_of
from rea.engine.items import recorded
from rea.engine.store import Store
from rea.model.model import Model
from rea.model.views import View
from rea.values import basis, exact, pointers
from rea.values.basis import NeedsUnknown
from rea.values.exact import Json


def read(model: Model, view: View, call: Call, store: Store) -> Answer:
    if line_of(call.query) not in view.queries:
        return recorded(model, view, call, store)
    assert view.response
    state = {"source": "state", "view": "values", "type": view.type}
    return rendering.answer(view.response, render(view, call, store), state, exact_match=True)


def render(view: View, call: Call, store: Store) -> Json:
    assert view.response
    held = [basis.plain(e.marked.get(view.fields[0])) for e in list_rows.rows_of(view, call, store)[1]]
    if pointers.ABSENT in held:
        raise NeedsUnknown(f"this call lists the values of `{view.fields[0]}`, and some are unknown")
    found = dict.fromkeys(
        exact.spell(v) for value in held if value for v in (value if type(value) is list else [value])
    )
    return pointers.put(
        view.response.body, view.pointer, sorted(found, key=str.casefold) if view.sorts else list(found)
    )
