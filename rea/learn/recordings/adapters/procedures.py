"""The tools of an RPC endpoint, one for each method; and what those of a GraphQL endpoint share with them."""

from collections.abc import Collection, Iterator, Sequence

from msgspec.structs import replace

from rea.learn.recordings.adapters.calls import Method
from rea.learn.recordings.adapters.routed import Routed
from rea.model.endpoints import Argument, Endpoint, Procedure
from rea.model.tools import LONGEST_NAME
from rea.rules.expression import quoted
from rea.styles.arguments import FIXED, is_blank
from rea.values import exact, pointers, words
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT

_MOST_EXAMPLES = 3


def offering_methods(endpoint: Endpoint, routes: Sequence[Routed]) -> Endpoint:
    operations = tuple(routed.operation for routed in routes)
    return replace(endpoint, operations=operations, procedures=tuple(_procedures(routes)))


def _procedures(routes: Sequence[Routed]) -> Iterator[Procedure]:
    by_method: dict[Method, list[int]] = {}
    for index, routed in enumerate(routes):
        if routed.operation.method and routed.method.successes:
            by_method.setdefault(routed.method, []).append(index)
    for method, indexes in by_method.items():
        arguments = [each for index in indexes for each in routes[index].operation.arguments]
        places = dict(_place(method, each) for each in arguments if each.role not in FIXED)
        calls = [
            {n: pointers.get(call.arguments, at) for n, at in places.items()} for call in method.successes
        ]
        sent = [{name: value for name, value in call.items() if not is_blank(value)} for call in calls]
        keys = [_place(method, each)[0] for each in arguments if each.role == "key" and len(indexes) == 1]
        yield Procedure(method.label, method.name, tuple(indexes), places, schema_of(sent, places, keys))


def _place(method: Method, argument: Argument) -> tuple[str, str]:
    """Named arguments keep their names, and positional ones are named for what they do."""
    if type(method.calls[0].arguments) is dict and all(each.role != "selector" for each in method.fixed):
        (name, *_) = pointers.split(argument.at)
        return name, pointers.join([name])
    is_several = argument.role == "key" and type(argument.example) is list
    return argument.name + "s" * is_several, argument.at


def schema_of(calls: Sequence[JsonObject], names: Collection[str], required: Sequence[str]) -> JsonObject:
    properties = {name: _schema([call[name] for call in calls if name in call]) for name in names}
    return {"type": "object", "properties": properties} | ({"required": list(required)} if required else {})


def _schema(values: Sequence[Json]) -> JsonObject:
    """Of the recorded values, with a few as examples."""
    kinds = dict.fromkeys(
        "integer" if type(v) is int else exact.kind_of(v) for v in values if v is not ABSENT
    )
    schema: JsonObject = (
        {"type": [k for k in kinds if k != "integer" or "number" not in kinds]} if kinds else {}
    )
    objects = [value for value in values if type(value) is dict]
    if objects:
        schema |= schema_of(objects, dict.fromkeys(name for each in objects for name in each), ())
        return schema | {"type": list(kinds), "description": "An object with these members."}
    if elements := [element for value in values if type(value) is list for element in value]:
        schema["items"] = _schema(elements)
    examples = list(dict.fromkeys(quoted(value, 80) for value in values))[:_MOST_EXAMPLES]
    return schema | {
        "description": f"For example {', '.join(examples)}." if examples else "No recorded call sent it."
    }


def with_tool_names(endpoints: Sequence[Endpoint]) -> tuple[Endpoint, ...]:
    """`CreateNote` is `create_note`."""
    taken: set[str] = set()

    def named(procedure: Procedure) -> Procedure:
        said = [word for word in words.words(procedure.name) if word.isascii()]
        base = "_".join(said)[: LONGEST_NAME - 3].rstrip("_") or "operation"
        name = next(n for n in (base, *(f"{base}_{k}" for k in range(2, len(taken) + 3))) if n not in taken)
        taken.add(name)
        return replace(procedure, name=name)

    return tuple(replace(each, procedures=tuple(map(named, each.procedures))) for each in endpoints)
