"""Tools as Python methods, for a trainer that reads a schema from type hints and a Google-style docstring."""

import operator
import re
from collections.abc import Callable, Collection, Iterable
from functools import reduce
from inspect import Parameter, Signature
from keyword import kwlist
from types import NoneType
from typing import Any

from rea.engine.answers import ToolSpec
from rea.trainers import schemas
from rea.trainers.tool_loop import call_as_text

_HINTS = {
    "array": list,
    "boolean": bool,
    "integer": int,
    "null": NoneType,
    "number": float,
    "object": dict,
    "string": str,
}
_DOCSTRING_SYNTAX = re.compile(r"(Args|Returns|Raises|\((?i:choices)):")


def tool_methods(tools: Collection[ToolSpec], reserved: Iterable[str]) -> dict[str, Callable[..., str]]:
    """By name, a method for each tool. It calls the `_episode` of its instance."""
    names = _usable([tool.name for tool in tools], reserved)
    return {names[tool.name]: _method(names[tool.name], tool) for tool in tools}


def _method(method_name: str, tool: ToolSpec) -> Callable[..., str]:
    members, required = tool.input_schema["properties"], tool.input_schema.get("required", ())
    names = _usable(members, ["self", *kwlist])
    original = {usable: name for name, usable in names.items()}

    def call(self: Any, /, **arguments: Any) -> str:
        given = {original.get(name, name): value for name, value in arguments.items()}
        return call_as_text(self._episode, tool.name, given)

    parameters, lines = [Parameter("self", Parameter.POSITIONAL_ONLY)], [_line(tool.description), "", "Args:"]
    for name, schema in members.items():
        hint = reduce(operator.or_, (_HINTS[each["type"]] for each in schemas.alternatives(schema)))
        default = Parameter.empty if name in required else None
        parameters.append(Parameter(names[name], Parameter.KEYWORD_ONLY, default=default, annotation=hint))
        lines.append(f"    {names[name]}: {_line(schemas.in_words(schema))}")
    call.__name__, call.__doc__ = method_name, "\n".join(lines)
    call.__annotations__ = {each.name: each.annotation for each in parameters[1:]}
    vars(call)["__signature__"] = Signature(parameters)
    return call


def _usable(names: Collection[str], reserved: Iterable[str]) -> dict[str, str]:
    """Each name, with `_` after one that is reserved: `from` becomes `from_`."""
    usable = {name: name for name in names}
    for name in usable.keys() & reserved:
        while usable[name] in names:
            usable[name] += "_"
    return usable


def _line(text: str) -> str:
    """Recorded text stands in JSON strings, where a colon may be escaped so that it opens no section."""
    return _DOCSTRING_SYNTAX.sub(r"\1\\u003a", text.replace("\n", " "))
