"""What a task demands of an entity: the fields in which the values that its prompt states have landed."""

from rea.model.plans import WritePlan
from rea.tasks.generation.choices import Choice, New, Unfit
from rea.tasks.generation.wording import is_plain
from rea.tasks.portable.diff import Change, without
from rea.tasks.portable.patterns import overlaps
from rea.tasks.provenance import made_up
from rea.values import exact, pointers
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT

ANY = {"$any": True}
_STATES = ("status", "state")


def of_choices(plan: WritePlan, change: Change, choices: list[Choice], ignored: list[str]) -> JsonObject:
    """By pointer, the value that each choice became."""
    after = without(change.after, [at for at in ignored if at.count("/") > 1])
    values = {}
    for choice in choices:
        if choice.is_free:
            continue
        at = plan.pointer + choice.input.place
        value = pointers.get(after, at)
        if value is ABSENT or (change.verb != "create" and not overlaps(at, change.pointers)):
            raise Unfit
        is_whole_list = choice.input.mode == "set" and type(choice.value) is list and type(value) is list
        if is_whole_list and len(value) != len(choice.value):
            raise Unfit  # the prompt would list other elements than the grader demands
        if choice.new and choice.input.target:
            value = _referring(value, choice.new, choice.input.target[1])
        elif type(value) is dict and exact.same(value, choice.value):
            value = {"$exactly": value}
        values[at] = value
    return values


def of_action(plan: WritePlan, change: Change) -> tuple[str, Json]:
    """What a write that takes no values is for, as a pointer and a value. The rest follows from that."""
    made = made_up(plan)
    results = [(at, pointers.get(change.after, at)) for at in change.pointers if not overlaps(at, made)]
    if plain := [(at, value) for at, value in results if value is not ABSENT and is_plain(value)]:
        return min(plain, key=lambda result: (not result[0].endswith(_STATES), len(str(result[1]))))
    unset = (at for at in change.pointers if pointers.get(change.before, at) in (None, ABSENT))
    if at := next((at for at in unset if at in made), ""):
        return at, ANY
    raise Unfit


def as_fields(values: JsonObject) -> JsonObject:
    fields: JsonObject = {}
    for at, value in values.items():
        fields = pointers.put(fields, at, value)
    return fields


def _referring(value: Json, new: New, key: str) -> Json:
    """The value, with `$created` wherever it names the new entity, whose id another run may not share."""
    if type(value) is list:
        return [_referring(item, new, key) for item in value]
    if type(value) is dict:
        return {key: _referring(value[key], new, key)} if key in value else value
    return {"$created": f"{new.name}.{key}"} if exact.same(value, new.entity.fields.get(key)) else value
