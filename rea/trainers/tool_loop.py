"""What any tool loop needs: the tools as a model's API takes them, and each result as text."""

from collections.abc import Callable
from typing import Literal

from rea.engine.answers import ToolSpec
from rea.engine.environment import Environment
from rea.errors import BadInput, ReaError
from rea.serve import tool_results
from rea.values import exact
from rea.values.exact import JsonObject

Api = Literal["anthropic", "openai", "openai-responses"]


def tools_for(environment: Environment, api: Api) -> list[JsonObject]:
    """The `tools` of a request to a model. They are yours to change.

    Args:
        environment: The twin.
        api: `anthropic` for Messages, `openai` for Chat Completions and the servers that copy it,
            or `openai-responses`.
    """
    if api not in _SHAPES:
        raise BadInput(f"there is no API named {api!r}; give one of {', '.join(_SHAPES)}")
    return [exact.copy(_SHAPES[api](tool)) for tool in environment.tools]


def call_as_text(environment: Environment, name: str, arguments: JsonObject | str | None = None) -> str:
    """Call a tool, and return the text that MCP would show the model. A refusal is text too.

    Args:
        environment: The episode.
        name: The tool that the model named.
        arguments: As the model gave them: an object, or its JSON text.
    """
    try:
        given = exact.parse(arguments.strip() or "{}") if isinstance(arguments, str) else arguments
        result = tool_results.answered(environment.answer(name, given))
    except ReaError as error:
        result = tool_results.refused(error)
    return str(result["content"][0]["text"])


def _anthropic(tool: ToolSpec) -> JsonObject:
    return {"name": tool.name, "description": tool.description, "input_schema": tool.input_schema}


def _function(tool: ToolSpec) -> JsonObject:
    return {"name": tool.name, "description": tool.description, "parameters": tool.input_schema}


_SHAPES: dict[str, Callable[[ToolSpec], JsonObject]] = {
    "anthropic": _anthropic,
    "openai": lambda tool: {"type": "function", "function": _function(tool)},
    # Unless told otherwise this API is strict, and then a model must send every optional argument.
    "openai-responses": lambda tool: {"type": "function", **_function(tool), "strict": False},
}
