"""GraphQL operations and RPC methods as tools. Each is described by the plain route that it stands for."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from rea.engine.answers import ToolSpec
from rea.engine.portable import portable_schema, renamed
from rea.engine.schemas import input_schema
from rea.errors import BadInput, Refusal
from rea.model.endpoints import Endpoint, Operation, Procedure
from rea.model.model import Model
from rea.model.tools import Tool
from rea.rules.expression import quoted
from rea.styles.procedures import ToolCall
from rea.values import exact, pointers
from rea.values.exact import Json, JsonObject

# A route's status, and the place of its rows, are not the operation's.
_OF_THE_ROUTES_ANSWER = re.compile(r" (Answers \d{3}|Each (at \S+ )?has:|It (at \S+ )?has:)[^.]*\.")


def routes_of(model: Model, endpoint: Endpoint, procedure: Procedure) -> list[tuple[Operation, Tool]]:
    """Empty if an operation that it needs has no route."""
    tools = {(tool.method, tool.path_template): tool for tool in model.tools}
    operations = [endpoint.operations[index] for index in procedure.operations]
    found = [
        (each, tools[each.method, each.path]) for each in operations if (each.method, each.path) in tools
    ]
    return found if endpoint.envelope or len(found) == len(operations) else []


def is_shown(model: Model, name: str) -> bool:
    routes = routes_of(model, *model.procedure[name]) if model.notes else []
    return not any(model.notes_on(each).is_hidden for each in (name, *(tool.name for _, tool in routes)))


def specs(model: Model, describe: Callable[[Tool], ToolSpec | None]) -> Iterator[ToolSpec]:
    """`describe` gives a route's own spec, without a word of the route, if it is offered."""
    for endpoint, procedure in model.procedure.values():
        routes = routes_of(model, endpoint, procedure)
        plain = [spec for _, tool in routes if (spec := describe(tool))]
        notes = model.notes_on(procedure.name)
        if not plain or len(plain) < len(routes) or notes.is_hidden:
            continue
        said = [_purpose(operation, spec) for (operation, _), spec in zip(routes, plain, strict=True)]
        fields = ", ".join(dict.fromkeys(operation.label for operation, _ in routes))
        called = f"the method {quoted(fields)}" if endpoint.envelope else f"GraphQL's {fields}"
        hints = {name: all(spec.annotations[name] for spec in plain) for name in plain[0].annotations}
        yield ToolSpec(
            procedure.name,
            " ".join(
                [*dict.fromkeys([notes.description] if notes.description else said), f"Calls {called}."]
            ),
            portable_schema(_schema(model, endpoint, procedure)),
            hints | {"destructiveHint": any(spec.annotations["destructiveHint"] for spec in plain)},
        )


def _purpose(operation: Operation, spec: ToolSpec) -> str:
    text = _OF_THE_ROUTES_ANSWER.sub("", spec.description)
    if operation.writes or not (operation.result.bare or operation.result.at is None):
        return text
    return re.sub(r"^\w+", "List the ids of" if operation.result.bare else "Count", text)


def _schema(model: Model, endpoint: Endpoint, procedure: Procedure) -> JsonObject:
    """The recorded arguments, with what the routes know of each, and the members that they take besides."""
    schema = procedure.schema
    for operation, tool in routes_of(model, endpoint, procedure)[: None if endpoint.envelope else 1]:
        plain = input_schema(model, tool, model.view.get(tool.name), model.plan.get(tool.name))["properties"]
        members = plain.get("body", {}).get("properties", {})
        places = {each.name: each.at for each in operation.arguments if each.role == "member"}
        for name, known in members.items():
            # GraphQL turns down a member that its schema lacks, so only those that were sent are offered.
            steps = _steps(procedure, places[name]) if name in places else [name] if endpoint.envelope else []
            schema = _with_member(schema, steps, known) if steps else schema
    return schema


def _steps(procedure: Procedure, at: str) -> list[str]:
    """From a tool's arguments to the one that stands at this place of the operation's."""
    above = ((name, place) for name, place in procedure.places.items() if f"{at}/".startswith(f"{place}/"))
    return next(([name, *pointers.split(at.removeprefix(place))] for name, place in above), [])


def _with_member(schema: JsonObject, steps: Sequence[str], known: JsonObject) -> JsonObject:
    if not steps:
        return known if "properties" not in schema and "properties" not in schema.get("items", {}) else schema
    step, *rest = steps
    if step.isdecimal():
        return schema | {"items": _with_member(schema.get("items", {"type": "object"}), rest, known)}
    members = schema.get("properties", {})
    inner = members.get(step, {"type": "object", "description": "An object with these members."})
    return schema | {"properties": members | {step: _with_member(inner, rest, known)}}


def tool_call(model: Model, name: str, arguments: Json) -> ToolCall:
    endpoint, procedure = model.procedure[name]
    if not isinstance(arguments, Mapping):
        raise Refusal(f"the arguments of {name} must be an object", "invalid_arguments", True)
    try:
        exact.check(dict(arguments))
    except BadInput as error:
        raise Refusal(error.message, error.code, True) from None
    given = renamed(exact.copy(dict(arguments)), procedure.schema, to_portable=False)
    known = procedure.schema["properties"]
    if not endpoint.envelope and (strange := given.keys() - known.keys()):
        takes = ", ".join(known) or "none"
        raise Refusal(
            f"{name} has no argument {ascii(min(strange))[:80]}; it takes: {takes}", "unknown_argument", True
        )
    return ToolCall(endpoint, procedure, given)


def in_own_words(refusal: Refusal, model: Model) -> Refusal:
    """The caller knows the operation, and not the route that stands for it."""
    tools = {(tool.method, tool.path_template): tool.name for tool in model.tools}
    operations = (each for endpoint in model.endpoints for each in reversed(endpoint.operations))
    names = {tools.get((each.method, each.path)): each.label for each in operations}
    message = re.sub(r"\w+", lambda word: names.get(word[0], word[0]), refusal.message)
    return Refusal(message, refusal.code, refusal.malformed)
