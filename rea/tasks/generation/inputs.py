"""What a caller chooses in a write, and where each choice lands in the entity."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from rea.model.model import Model
from rea.model.plans import Member, WritePlan
from rea.rules.expression import Expression
from rea.rules.inputs import PathValue, Sent
from rea.rules.references import Related
from rea.rules.structures import Added, Each, Elements, Members, Merged, Removed
from rea.rules.transforms import Transform
from rea.tasks.provenance import stored_rules
from rea.values import exact, paths, pointers
from rea.values.english import in_words, one, route_words
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT

_WRAPPERS = ("attributes", "data", "fields", "properties")


class Input(Struct, frozen=True):
    source: Sent | PathValue
    member: Member
    place: str = ""  # a pointer into the entity or the written object; empty when nothing shows it
    distance: int = 0  # 0 when it is stored as sent, and more the more it is changed
    mode: Literal["set", "add", "remove"] = "set"
    target: tuple[str, str] | None = None  # the type and field of the entity that it names
    name: str = ""  # what a prompt calls it
    is_ordered: bool = False  # a list whose order is graded

    @property
    def is_list(self) -> bool:
        return "array" in self.member.types

    def sent_in(self, call: JsonObject) -> Json:
        """Its value in a call, given as its `path` parameters and its `body` members."""
        if isinstance(self.source, PathValue):
            return call["path"].get(self.source.name, ABSENT)
        return pointers.get(call["body"], self.source.pointer)

    def held_in(self, fields: Json) -> Json:
        """The value to send so that the entity keeps what it has; `ABSENT` if there is no telling."""
        value = pointers.get(fields, self.place) if self.place and self.distance < 2 else ABSENT
        if self.target and type(value) is list:
            value = [item.get(self.target[1]) if type(item) is dict else item for item in value]
        elif type(value) is list and self.member.types == ("string",) and self.mode == "set":
            value = ",".join(map(exact.spell, value))  # it was split when it was stored
        fits = value is not ABSENT and (exact.kind_of(value) in self.member.types or self.mode != "set")
        return value if fits else ABSENT


def inputs_for(model: Model, plan: WritePlan) -> list[Input]:
    found = []
    for source, member in _sources(model, plan):
        blank = Input(source, member, target=member.refers_to)
        landings = [
            landing
            for rule in stored_rules(plan)
            for landing in _landings(rule.value, replace(blank, place=pointers.join([rule.field])))
        ]
        best = min(landings, key=lambda landing: (landing.distance, _is_renamed(landing)), default=blank)
        named = (landing.target for landing in landings if landing.target)
        linked = (
            (link.target, link.key)
            for link in model.links
            if link.holder == plan.type and best.place in _naming_places(link.field, link.member)
        )
        target = best.target or next(named, None) or next(linked, None)
        found.append(replace(best, target=target, name=_name(best, plan)))
    return found


def _name(input: Input, plan: WritePlan) -> str:
    """The member's name, unless that would mislead a reader who knows only the entity's fields."""
    sent, stored = _sent_steps(input), [in_words(step) for step in pointers.split(input.place)]
    if not sent:  # a parameter, or a body that is stored whole
        return stored[0] if stored else "value"
    if stored == [sent[-1].removeprefix("new ")]:
        return stored[0]
    if len(stored) == 1 and plan.effect == "update" and stored[0].endswith(f" {sent[-1]}"):
        return stored[0]  # a route of its own, such as `/lock`, needs to say only `reason`
    is_wrapped = sent[0] in _WRAPPERS or one(sent[0]) in map(one, map(in_words, route_words(plan.type)))
    return sent[-1] if is_wrapped else " ".join(sent)


def _sent_steps(input: Input) -> list[str]:
    pointer = input.source.pointer if isinstance(input.source, Sent) else ""
    return [in_words(step) for step in pointers.split(pointer)]


def _naming_places(field: str, member: str) -> list[str]:
    return [pointers.join([field]), pointers.join([field, member])] if field else []


def _is_renamed(found: Input) -> bool:
    return _sent_steps(found)[-1:] not in ([], [in_words(pointers.split(found.place)[0])])


def _sources(model: Model, plan: WritePlan) -> Iterator[tuple[Sent | PathValue, Member]]:
    address = plan.address
    read = dict.fromkeys(part for rule in plan.rules for part in rule.value.walk() if isinstance(part, Sent))
    params = model.tool[plan.tool].params
    if address:
        placing = len(paths.parameters(plan.type)) if address.in_collection else address.within
        for name in params[placing:]:
            if plan.effect == "create" or name != address.name:
                yield PathValue(name), Member(("string", "number"), required=True)
    if plan.body == "value":
        yield Sent(""), Member(("object",), required=True)
    for name, member in plan.members.items():
        at = pointers.join([name])
        if member.is_identity or (address and (address.source, address.name) == ("body", name)):
            continue
        inside = [part for part in read if part.pointer.startswith(f"{at}/") and part.pointer.count("/") == 2]
        if type(member.example) is dict and inside and Sent(at) not in read:
            examples = {part: pointers.get({name: member.example}, part.pointer) for part in inside}
            for part, example in examples.items():
                if example is not ABSENT:
                    yield part, Member((exact.kind_of(example),), example, member.required)
        else:
            yield Sent(at), member


def _landings(expression: Expression, found: Input) -> Iterator[Input]:
    if not any(_is_source(part, found) for part in expression.walk()):
        return
    if _is_source(expression, found):
        yield found
    elif isinstance(expression, Members):
        for name, member in expression.members.items():
            yield from _landings(member, replace(found, place=found.place + pointers.join([name])))
    elif isinstance(expression, Added | Removed):
        mode: Literal["add", "remove"] = "add" if isinstance(expression, Added) else "remove"
        for landing in _landings(expression.of, found):
            yield replace(landing, place=found.place, mode=mode)
    elif isinstance(expression, Related):
        found = replace(found, target=(expression.type, expression.key))
        if expression.key in expression.members:
            yield replace(found, place=found.place + pointers.join([expression.key]))
        else:
            yield replace(found, distance=2)
    elif isinstance(expression, Each | Elements):
        copies = (part for part in expression.walk() if isinstance(part, Related))
        target = next(((part.type, part.key) for part in copies), found.target)
        yield replace(found, target=target, distance=1 if target else 2)
    elif isinstance(expression, Transform | Merged):
        yield from _landings(expression.of, replace(found, distance=found.distance + 1))
    else:
        yield replace(found, distance=found.distance + 2)


def _is_source(expression: Expression, found: Input) -> bool:
    if isinstance(expression, PathValue):
        return isinstance(found.source, PathValue) and expression.name == found.source.name
    if isinstance(expression, Sent) and isinstance(found.source, Sent) and found.is_list:
        return expression.pointer in (found.source.pointer, f"{found.source.pointer}/0")
    return expression == found.source
