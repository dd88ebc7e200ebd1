"""A write that is sent an array is carried out for each element, or for none."""

from msgspec.structs import replace

from rea.engine import rendering, writes
from rea.engine.answers import Answer
from rea.engine.calls import Call
from rea.engine.store import Store
from rea.errors import Refusal
from rea.model.model import Model
from rea.model.plans import ONLY_ELEMENT, WritePlan
from rea.values import basis


def write(model: Model, plan: WritePlan, call: Call, store: Store, room: int) -> Answer:
    """As `writes.write`, for any body."""
    if plan.tool not in model.batches or type(call.body) is not list or not call.body:
        return writes.write(model, plan, call, store, room)
    is_wrapped = plan.wrapper == ONLY_ELEMENT
    calls = [replace(call, body=[element] if is_wrapped else element) for element in call.body]
    trial = store.fork()
    for position, one in enumerate(calls):
        if writes.write(model, plan, one, trial, room).status >= 300:
            raise Refusal(
                f"the application would turn down element {position}, and the recording does not show what "
                "becomes of such a batch",
                "unrecorded_value",
            )
    answers = [writes.write(model, plan, one, store, room) for one in calls]
    rows = []
    for answer in answers:
        assumed = filter(None, answer.state.get("assumed", ()))
        marked = basis.marked(answer.body, answer.state.get("unknown", ()), assumed)
        rows.append(marked[0] if is_wrapped else marked)
    body, marks = basis.separated(rows)
    is_assumed = any("" in answer.state.get("assumed", ()) for answer in answers)
    state = {"source": "state", "view": plan.effect, "type": plan.type}
    return replace(answers[0], body=body, state=rendering.with_basis(state, marks, all_assumed=is_assumed))
