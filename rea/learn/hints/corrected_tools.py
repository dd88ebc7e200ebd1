"""Which tool each table of `rea.toml` is about."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec import UNSET
from msgspec.structs import replace

from rea.learn.hints.corrections import ToolCorrection
from rea.learn.hints.corrections_file import CorrectionsFile, Keys
from rea.model.endpoints import Endpoint
from rea.model.tools import Tool
from rea.values import paths


class Corrected(NamedTuple):
    tool: Tool
    says: ToolCorrection
    at: Keys


def corrected_tools(
    file: CorrectionsFile, tools: Sequence[Tool], endpoints: Sequence[Endpoint]
) -> Iterator[Corrected]:
    """All but the tools of GraphQL and RPC, which only stand for these."""
    procedures = [each.name for endpoint in endpoints for each in endpoint.procedures]
    seen: dict[str, Keys] = {}
    for key, says in file.says.tools.items():
        if key in procedures:
            continue
        at = "tools", key
        found = [tool for tool in tools if key in (tool.name, tool.long_name) or _is_route(key, tool)]
        found = found or [tool for tool in tools if tool.name == says.name]  # once it has been renamed
        if not found:
            known = (f"{tool.method} {tool.path_template}" if " " in key else tool.name for tool in tools)
            raise file.unknown(at, key, "tool", [*procedures, *known])
        if len(found) > 1:
            raise file.mistake(at, f"{len(found)} tools have this route; name one, such as {found[0].name}")
        if seen.setdefault(found[0].name, at) != at:
            raise file.mistake(at, f"{file.place(seen[found[0].name])} is about this tool too; join the two")
        yield Corrected(found[0], says, at)


def renamed(file: CorrectionsFile, tools: Sequence[Tool], endpoints: Sequence[Endpoint]) -> tuple[Tool, ...]:
    """A call may still use the learned name."""
    named = {tool.name: tool for tool in tools}
    for tool, says, at in corrected_tools(file, tools, endpoints):
        if says.name is UNSET or says.name == tool.name:
            continue
        others = (other for other in named.values() if other is not tool)
        if any(says.name in (other.name, other.long_name) for other in others):
            raise file.mistake([*at, "name"], f"another tool is called {says.name}")
        named[tool.name] = replace(tool, name=says.name, long_name=tool.name)
    return tuple(named.values())


def _is_route(key: str, tool: Tool) -> bool:
    method, _, template = key.partition(" ")
    return method.upper() == tool.method and paths.outline(template) == paths.outline(tool.path_template)
