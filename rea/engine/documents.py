"""Reads of a document: a resource that is no entity, such as a page of settings."""

from rea.engine import items, rendering
from rea.engine.answers import Answer
from rea.engine.calls import Call
from rea.engine.lists import choose_line
from rea.engine.store import Store
from rea.errors import Refusal
from rea.model.model import Model
from rea.model.views import View
from rea.values.basis import Marks


def read(model: Model, view: View, call: Call, store: Store) -> Answer:
    if answer := items.missing_ancestor(model, call, store):
        return answer
    line = choose_line(view, call)
    if line is None:
        return items.recorded(model, view, call, store)
    document = store.document(line.target)
    if document is None:
        raise Refusal(f"the state holds no document at {line.target}", "entity_not_found")
    state = {"source": "state", "view": "document", "path": line.target}
    is_assumed = view.unseen_after_writes and store.writes > 0
    state = rendering.with_basis(state, Marks(document.unknown, document.assumed), all_assumed=is_assumed)
    return rendering.answer(line.response, document.value, state, exact_match=True)
