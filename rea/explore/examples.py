"""The recorded writes that succeeded. Every write of an exploration is a variation on one."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Literal
from urllib.parse import urlencode

from rea.capture.contents import FORM
from rea.capture.records import Exchange
from rea.compare.calls import Call, body_of
from rea.compare.probes import step_of
from rea.explore import safety
from rea.explore.answers import entity_in, usual_key
from rea.explore.reader import Query
from rea.explore.routes import SLOT, Routes, bare
from rea.learn.recordings.manifest import is_write
from rea.values import exact
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT

Effect = Literal["create", "update", "delete", "other"]


@dataclass(frozen=True, eq=False)
class Example:
    effect: Effect
    template: str
    collection: str  # the template of the list whose entity is written; empty for settings and the like
    call: Call
    body: Json = ABSENT
    is_guess: bool = False  # a conventional sibling of a recorded route

    @property
    def route(self) -> str:
        return f"{self.call.method} {self.template}"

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

    def sending(self, path: str, query: Query, body: Json, conditions: dict[str, str]) -> Call:
        if body is ABSENT:
            content = ""
        elif self.call.content_type.startswith(FORM):
            content = urlencode({name: exact.spell(value) for name, value in body.items()})
        else:
            content = exact.encode(body).decode()
        return Call(self.call.method, path, query, content, self.call.content_type, conditions)

    @property
    def _wrapper(self) -> str:
        """`note` in `{"note": {...}}`."""
        if type(self.body) is dict and len(self.body) == 1:
            [(name, inner)] = self.body.items()
            return str(name) if type(inner) is dict else ""
        return ""


def find_examples(exchanges: Sequence[Exchange], routes: Routes) -> list[Example]:
    found = []
    for exchange, following in zip_longest(exchanges, exchanges[1:]):
        if following and _is_locked_away(exchange, following):
            continue
        record, call = exchange.record, step_of(exchange).call
        template = routes.template(record.path)
        body = dict(call.form) or body_of(call.content)
        is_usable = record.request.text is not None and (body is ABSENT or type(body) in (dict, list))
        is_safe = not (safety.is_off_limits(call) or safety.may_stop_the_application(template))
        if is_write(record) and 200 <= record.status < 300 and is_usable and is_safe:
            effect = _effect(exchange, template, routes)
            is_at_the_list = effect == "create" and call.method == "POST"
            home = bare(template) if is_at_the_list else template.rpartition("/" + SLOT)[0]
            found.append(Example(effect, template, routes.collection(home), call, body))
    return [*found, *_siblings(found, routes)]


def by_route(examples: Sequence[Example]) -> list[list[Example]]:
    groups: dict[str, list[Example]] = {}
    for example in examples:
        groups.setdefault(example.route, []).append(example)
    return list(groups.values())


def _is_locked_away(action: Exchange, read: Exchange) -> bool:
    """Whether the read was denied the entity that the action, such as archiving, was on."""
    is_denied = (read.record.method, read.record.status) == ("GET", 403)
    return is_denied and bare(action.record.path).startswith(bare(read.record.path) + "/")


def _effect(exchange: Exchange, template: str, routes: Routes) -> Effect:
    record = exchange.record
    if bare(template).endswith(SLOT):
        if record.method == "PUT" and record.status == 201:
            return "create"
        return "delete" if record.method == "DELETE" else "update"
    answered = entity_in(body_of(record.response.text or ""))
    # An action such as `POST /notes/7/pin` answers with the entity that its path names.
    is_action = str(answered.get(usual_key(answered))) in record.path.split("/") and (
        bare(template).rpartition("/")[0].endswith(SLOT)
    )
    is_at_a_list = bare(template) in routes.keys or bare(template) in routes.collections
    makes_one = record.status == 201 or (is_at_a_list and not is_action)
    return "create" if record.method == "POST" and makes_one else "other"


def _siblings(examples: Sequence[Example], routes: Routes) -> list[Example]:
    """A delete and an update for what was only seen to be created."""
    known = {(each.effect, each.template.rpartition("/" + SLOT)[0]) for each in examples}
    found = []
    for create in examples:
        if create.effect != "create":
            continue
        suffix = create.template.removeprefix(bare(create.template))
        home = routes.homes.get(create.collection, create.collection)
        item = f"{home}/{SLOT}{suffix}"
        if ("delete", home) not in known:
            found.append(Example("delete", item, create.collection, Call("DELETE", item), is_guess=True))
        if ("update", home) not in known:
            body = create.holding({name: value for name, value in create.members.items() if name != "id"})
            for method in "PATCH", "PUT":
                call = Call(method, item, content_type=create.call.content_type)
                found.append(Example("update", item, create.collection, call, body, is_guess=True))
        known |= {("delete", home), ("update", home)}
    return found
