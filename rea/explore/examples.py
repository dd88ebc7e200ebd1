"""The recorded writes that succeeded. Every write of an exploration is a variation on one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal
from urllib.parse import urlencode

from rea.capture.contents import FORM
from rea.capture.records import Exchange
from rea.compare.calls import Call, body_of
from rea.compare.probes import step_of
from rea.explore import safety
from rea.explore.routes import SLOT, Routes, bare, entity_in, usual_key
from rea.learn.recordings.manifest import is_write
from rea.values import exact
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT

Effect = Literal["create", "update", "delete", "other"]


@dataclass(frozen=True, eq=False)
class Example:
    effect: Effect
    template: str
    call: Call
    body: Json = ABSENT
    is_guess: bool = False  # a conventional sibling of a recorded route

    @property
    def route(self) -> str:
        return f"{self.call.method} {self.template}"

    @property
    def collection(self) -> str:
        """The template of the collection whose entity is written. Empty for a write such as to settings."""
        if self.effect == "create" and self.call.method == "POST":
            return bare(self.template)
        return self.template.rpartition("/" + SLOT)[0]

    @property
    def members(self) -> JsonObject:
        return self.members_of(self.body)

    def members_of(self, body: Json) -> JsonObject:
        return dict(body[self._wrapper] if self._wrapper else body) if type(body) is dict else {}

    def holding(self, members: JsonObject) -> Json:
        """The body with other members."""
        if type(self.body) is not dict:
            return self.body
        return {self._wrapper: members} if self._wrapper else members

    def sending(self, path: str, body: Json, conditions: dict[str, str]) -> Call:
        if body is ABSENT:
            content = ""
        elif self.call.content_type.startswith(FORM):
            content = urlencode({name: exact.spell(value) for name, value in body.items()})
        else:
            content = exact.encode(body).decode()
        return Call(self.call.method, path, self.call.query, content, self.call.content_type, conditions)

    @property
    def _wrapper(self) -> str:
        """`note` in `{"note": {...}}`."""
        if type(self.body) is dict and len(self.body) == 1:
            [(name, inner)] = self.body.items()
            return str(name) if type(inner) is dict else ""
        return ""


def find_examples(exchanges: Sequence[Exchange], routes: Routes) -> list[Example]:
    found = []
    for exchange in exchanges:
        record, call = exchange.record, step_of(exchange).call
        template = routes.template(record.path)
        body = dict(call.form) or body_of(call.content)
        is_usable = record.request.text is not None and (body is ABSENT or type(body) in (dict, list))
        is_safe = not (safety.is_off_limits(call) or safety.may_stop_the_application(template))
        if is_write(record) and 200 <= record.status < 300 and is_usable and is_safe:
            found.append(Example(_effect(exchange, template, routes), template, call, body))
    return [*found, *_siblings(found)]


def _effect(exchange: Exchange, template: str, routes: Routes) -> Effect:
    record = exchange.record
    if bare(template).endswith(SLOT):
        if record.method == "PUT" and record.status == 201:
            return "create"
        return "delete" if record.method == "DELETE" else "update"
    answered = entity_in(body_of(record.response.text or ""))
    # An action such as `POST /notes/7/pin` answers with the entity that its path names.
    is_action = str(answered.get(usual_key(answered))) in record.path.split("/") and record.status != 201
    makes_one = record.status == 201 or (bare(template) in routes.keys and not is_action)
    return "create" if record.method == "POST" and makes_one else "other"


def _siblings(examples: Sequence[Example]) -> list[Example]:
    """A delete and an update for what was only seen to be created."""
    known = {(example.effect, example.collection) for example in examples}
    found = []
    for create in examples:
        if create.effect != "create":
            continue
        suffix = create.template.removeprefix(bare(create.template))
        item = f"{create.collection}/{SLOT}{suffix}"
        if ("delete", create.collection) not in known:
            found.append(Example("delete", item, Call("DELETE", item), is_guess=True))
        if ("update", create.collection) not in known:
            patch = Call("PATCH", item, content_type=create.call.content_type)
            members = {name: value for name, value in create.members.items() if name != "id"}
            found.append(Example("update", item, patch, create.holding(members), is_guess=True))
        known |= {("delete", create.collection), ("update", create.collection)}
    return found
