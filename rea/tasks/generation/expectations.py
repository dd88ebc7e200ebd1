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
_MOST_RESULTS = 2


def of_choices(plan: WritePlan, change: Change, choices: list[Choice], ignored: list[str]) -> JsonObject:
    """By pointer, the value that each choice became."""
    after = without(change.after, [at for at in ignored if at.count("/") > 1])
    values = {}
    for choice in choices:
        if not choice.input.place:
            continue
        at = plan.pointer + choice.input.place
        value = pointers.get(after, at)
        if value is ABSENT or (change.verb != "create" and not overlaps(at, change.pointers)):
            raise Unfit
        if choice.new and choice.input.target:
            value = _referring(value, choice.new, choice.input.target[1])
        elif type(value) is dict and exact.same(value, choice.value):
            value = {"$exactly": value}
        values[at] = value
    return values


def of_action(plan: WritePlan, change: Change) -> JsonObject:
    """By pointer, what a write that takes no values is for: its plainest results, or else a clock it sets."""
    made = made_up(plan)
    results = [(at, pointers.get(change.after, at)) for at in change.pointers if not overlaps(at, made)]
    plain = [(at, value) for at, value in results if value is not ABSENT and is_plain(value)]
    # A value built on what the entity held, such as its slug with a suffix, follows from the others.
    plain.sort(key=lambda result: len(str(result[1])))
    brief = [result for result in plain if len(str(result[1])) < 12] or plain[:1]
    unset = [at for at in change.pointers if at in made and pointers.get(change.before, at) in (None, ABSENT)]
    if not brief and not unset:
        raise Unfit
    return dict((brief or [(at, ANY) for at in unset])[:_MOST_RESULTS])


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
