"""Lists that the recording only ever showed empty, such as the hooks of a project that has none."""

from rea.engine import items, rendering
from rea.engine.answers import Answer
from rea.engine.calls import Call
from rea.engine.store import Store
from rea.model.model import Model
from rea.model.reasons import ALWAYS_EMPTY
from rea.model.views import View


def of_new_entity(model: Model, view: View, call: Call, store: Store) -> Answer | None:
    """One that was empty for other entities is assumed to be so for an entity that the run has created."""
    if view.reason != ALWAYS_EMPTY or not items.is_below_new_entity(model, call, store):
        return None
    for recording in model.recordings.get(view.tool, ()):
        if recording.response.status < 300 and set(recording.query) == set(call.query):
            state = rendering.with_basis({"source": "recording"}, all_assumed=True)
            return rendering.answer(recording.response, recording.response.body, state)
    return None
