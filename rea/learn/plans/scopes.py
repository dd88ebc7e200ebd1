"""A recorded write as the rules see it, and how a planner says that it has no plan."""

from rea.engine.draft import Draft, Surroundings
from rea.engine.snapshot import Snapshot
from rea.engine.store import Store
from rea.learn.plans.observations import Write
from rea.model.model import Model
from rea.rules.expression import Scope
from rea.values.exact import JsonObject


class NoPlan(Exception):
    def __init__(self, reason: str, detail: str = "") -> None:
        self.reason, self.detail = reason, detail


def scope_of(model: Model, write: Write, body: JsonObject) -> Scope:
    call = write.event.request
    type, collection = write.before.key[:2] if write.before else (write.key or ("", ""))[:2]
    draft = Draft(model, write.store or Store(Snapshot((), ())), write.event.record.started_ns)
    before = write.before.fields if write.before else {}
    return Scope(Surroundings(draft, call.tool.name, type, collection), body, call.named_values, before)


def object_body(write: Write) -> JsonObject:
    sent = write.event.sent
    if type(sent) is not dict:
        raise NoPlan("body-unusable")
    return sent
