"""What a twin offers and what it answers."""

from msgspec import Struct

from rea.values.exact import Json, JsonObject


class ToolSpec(Struct, frozen=True):
    """A tool as an agent discovers it."""

    name: str
    description: str
    input_schema: JsonObject
    annotations: dict[str, bool]  # MCP's hints, under MCP's names


class Answer(Struct, frozen=True):
    """A call's result, with where it came from."""

    status: int
    content_type: str  # empty when there is no body
    headers: dict[str, str]  # only those that carry data: totals, links, location
    body: Json  # parsed when it is JSON, else text; None when there is no body
    replay: JsonObject  # `exact_match`, and the `record_ordinal` that the answer rests on
    state: JsonObject  # `source` is "state" or "recording"; `unknown` and `assumed` point into the body
