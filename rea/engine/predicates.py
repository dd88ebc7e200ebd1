"""Whether a rejection's conditions hold for a call in a state."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from rea.engine import addressing, links
from rea.engine.calls import Call
from rea.engine.draft import Draft
from rea.engine.index import Field
from rea.model import rejections as when
from rea.model.plans import WritePlan
from rea.model.rejections import Condition
from rea.model.state import Entity
from rea.rules.queries.regexes import searcher
from rea.values import clocks, exact, pointers
from rea.values.basis import UNKNOWN, NeedsUnknown
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT

_DECIMAL = re.compile(r"-?\d{1,30}(\.\d{1,30})?")
_TIME_OF_DAY = re.compile(r"\d\d:\d\d(:\d\d)?|\d{4}-\d\d-\d\d")


class Situation(NamedTuple):
    """A call, and the state that it meets."""

    call: Call
    body: JsonObject | None  # out of its envelope; None if the call has no such object
    entity: Entity | None  # that it is aimed at
    type: str
    draft: Draft

    @property
    def collection(self) -> str:
        if self.entity:
            return self.entity.collection
        return addressing.collection_for(self.type, self.call, self.draft.store)


def situation_of(plan: WritePlan, call: Call, entity: Entity | None, draft: Draft) -> Situation:
    body = {} if call.body is ABSENT else call.body
    if plan.wrapper:
        body = pointers.get(body, pointers.join([plan.wrapper]))
    return Situation(call, body if type(body) is dict else None, entity, plan.type, draft)


def met(conditions: Sequence[Condition], situation: Situation) -> JsonObject | None:
    """If all of them hold, what they found, for a reply to speak of."""
    found: JsonObject = {}
    for condition in conditions:
        details = _details(condition, situation)
        if details is None:
            return None
        found = details | found
    return found


def _details(condition: Condition, situation: Situation) -> JsonObject | None:
    body, entity = situation.body, situation.entity
    if isinstance(condition, when.Taken) and not condition.member:
        return _taken(condition, situation.call.values[-1], situation) if situation.call.values else None
    if isinstance(condition, when.Missing):
        return {} if body is not None and condition.member not in body else None
    if isinstance(condition, when.Present):
        return {} if body is not None and all(name in body for name in condition.members) else None
    if isinstance(condition, when.Asked):
        return {} if condition.values.items() <= situation.call.named_values.items() else None
    if isinstance(condition, when.SameBody):
        sent = situation.call.body
        return {} if exact.same(None if sent is ABSENT else sent, condition.body) else None
    if isinstance(condition, when.InUse):
        count = _users(condition, entity, situation.draft) if entity else 0
        return {"count": count} if count >= condition.at_least else None
    if isinstance(condition, when.InState):
        return {} if entity and _is_in_state(condition, entity) else None
    if body is None or condition.member not in body:
        return None
    if isinstance(condition, when.Inside):
        inner = (situation._replace(body=one, entity=None) for one in objects_in(body[condition.member]))
        found = (_details(condition.condition, one) for one in inner)
        return next((details for details in found if details is not None), None)
    return _of_value(condition, body[condition.member], situation)


def objects_in(value: Json) -> list[JsonObject]:
    return [one for one in (value if type(value) is list else [value]) if type(one) is dict]


def _of_value(condition: when.OfMember, value: Json, situation: Situation) -> JsonObject | None:
    holds = False
    match condition:
        case when.Equal():
            holds = exact.same(value, condition.value)
        case when.OfType():
            holds = exact.kind_of(value) == condition.type
        case when.Malformed() if type(value) is str:
            holds = not _matcher(condition.pattern, condition.quoted_by_application)(value)
        case when.Beyond():
            holds = _is_beyond(condition, value)
        case when.NotAmong():
            return _first(value, lambda one: exact.spell(one) not in condition.values)
        case when.Dangling():
            return _first(value, lambda one: one != 0 and _names_nothing(condition, one, situation))
        case when.Taken():
            return _taken(condition, value, situation)
        case when.Precedes():
            holds = precedes(value, _sent_or_held(condition.other, situation))
        case when.Exceeds() if situation.entity:
            holds = precedes(_held(condition.field, situation.entity), value)
    return {"value": value} if holds else None


def _first(value: Json, is_faulty: Callable[[Json], bool]) -> JsonObject | None:
    for element in value if type(value) is list else [value]:
        if type(element) in (str, int, float) and element != "" and is_faulty(element):
            return {"value": element}
    return None


@lru_cache(maxsize=1024)
def _matcher(pattern: str, is_foreign: bool) -> Callable[[str], object]:
    return searcher(pattern, False) if is_foreign else re.compile(pattern).fullmatch


def magnitude(value: Json, *, by_length: bool) -> float | None:
    """Decimals are often sent as text."""
    if by_length:
        return len(value) if type(value) in (str, list) else None
    if type(value) is str and _DECIMAL.fullmatch(value):
        return float(value)
    return value if type(value) in (int, float) else None


def _is_beyond(condition: when.Beyond, value: Json) -> bool:
    size = magnitude(value, by_length=condition.by_length)
    if size is None or size == condition.limit:
        return size is not None and condition.inclusive
    return (size > condition.limit) == (condition.side == "above")


def precedes(a: Json, b: Json) -> bool:
    """For two numbers, two instants, two dates or two times of day."""
    if type(a) is type(b) is str and len(a) == len(b) and all(map(_TIME_OF_DAY.fullmatch, (a, b))):
        return bool(a < b)
    if type(a) is type(b) is str and (first := clocks.read(a)) and (second := clocks.read(b)):
        return first.instant < second.instant
    low, high = (magnitude(value, by_length=False) for value in (a, b))
    return low is not None and high is not None and low < high


def _sent_or_held(name: str, situation: Situation) -> Json:
    held = situation.entity.fields.get(name, ABSENT) if situation.entity else ABSENT
    return (situation.body or {}).get(name, held)


def _names_nothing(condition: when.Dangling, value: Json, situation: Situation) -> bool:
    found = situation.draft.find(condition.type, condition.key, value, situation.type, situation.collection)
    return found is None


def _taken(condition: when.Taken, value: Json, situation: Situation) -> JsonObject | None:
    if value is None or value == "":
        return None
    for other in situation.draft.store.having(situation.type, Field(condition.field), exact.spell(value)):
        is_itself = situation.entity is not None and other.key == situation.entity.key
        shared = (
            (_sent_or_held(name, situation), other.fields.get(name, ABSENT)) for name in condition.within
        )
        if not is_itself and other.collection == situation.collection and all(map(_are_alike, shared)):
            return {"value": value, "other": other.fields}
    return None


def _are_alike(pair: tuple[Json, Json]) -> bool:
    """A parent that is sent by its id may be held as a copy."""
    ours, theirs = (None if value is ABSENT else value for value in pair)
    if type(theirs) is dict and type(ours) is not dict:
        theirs = theirs.get("id", theirs.get("pk"))
    return exact.spell(ours) == exact.spell(theirs)


def _users(condition: when.InUse, entity: Entity, draft: Draft) -> int:
    meant = condition.holder, condition.field, entity.type
    found = (
        link for link in draft.model.links_of[entity.type] if (link.holder, link.field, link.target) == meant
    )
    return sum(holder.key != entity.key for link in found for holder in links.holders(draft, link, entity))


def _held(field: str, entity: Entity) -> Json:
    if entity.unknown and entity.marked.get(field) is UNKNOWN:
        raise NeedsUnknown(f"whether this call is allowed depends on {field}, which is unknown")
    return entity.fields.get(field)


def _is_in_state(condition: when.InState, entity: Entity) -> bool:
    return exact.same(_held(condition.field, entity), condition.value) != condition.negated
