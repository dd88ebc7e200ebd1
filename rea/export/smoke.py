"""The smoke task's check: one read that the twin answers."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from msgspec import Struct

from rea.engine.answers import Answer, ToolSpec
from rea.engine.arguments import as_offered
from rea.engine.environment import Environment
from rea.errors import BadInput, Refusal
from rea.values import exact
from rea.values.exact import JsonObject

_CALLS_TRIED = 3


class Read(Struct, frozen=True):
    tool: str
    arguments: JsonObject
    answer: Answer


def is_read(tool: ToolSpec) -> bool:
    return tool.annotations.get("readOnlyHint", False)


def choose_read(environment: Environment) -> Read:
    """The read that proves most: successful, answered from the state, not empty, and then the shortest."""

    def merit(read: Read) -> tuple[bool, bool, bool, int]:
        answer = read.answer
        from_state = answer.state["source"] == "state"
        return 200 <= answer.status < 300, from_state, bool(answer.body), -len(exact.encode(answer.body))

    if best := max(_reads(environment), key=merit, default=None):
        return best
    raise BadInput("the twin answers no read, so a bundle could not be checked; record some reads too")


def _reads(environment: Environment) -> Iterator[Read]:
    """Each read tool's first recorded calls, made again."""
    model = environment.model
    offered = {tool.name for tool in environment.tools if is_read(tool)}
    for tool in (
        each
        for each in model.tools
        if each.name in offered or (each.path_template in model.plain_routes and not each.changes_state)
    ):
        for recording in model.recordings.get(tool.name, ())[:_CALLS_TRIED]:
            arguments: JsonObject = dict(recording.query)
            arguments |= zip(tool.params, map(unquote, recording.spelled), strict=True)
            if recording.body is not None:
                arguments["body"] = recording.body
            with suppress(Refusal):
                is_own = tool.name in offered
                name, given = (tool.name, arguments) if is_own else as_offered(model, tool.name, arguments)
                if name in offered:
                    yield Read(name, given, environment.call(name, given))


def verifier_source(environment: Environment, read: Read) -> str:
    expected = {
        "tools": [tool.name for tool in environment.tools],
        "call": {"name": read.tool, "arguments": read.arguments},
        "status": read.answer.status,
        "body": read.answer.body,
    }
    source = Path(__file__).with_name("smoke_verifier.py").read_text(encoding="utf-8")
    # Recorded text enters the program as one escaped string literal.
    return source.replace('EXPECTED = "{}"', f"EXPECTED = {exact.encode(expected).decode()!a}")
