"""The scenario file: what a browser should do, step by step."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import UNSET, Meta, Struct

from rea.capture.packing import read_file
from rea.errors import BadInput
from rea.values import exact
from rea.values.exact import Json, JsonObject

SCENARIO_VERSION = 1
_REFERENCE = re.compile(r"\$(\$?)\{(\w+)\}")

Name = Annotated[str, Meta(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]
Selector = Annotated[str, Meta(min_length=1, description="A Playwright selector, such as `#title`.")]
Url = Annotated[str, Meta(min_length=1, description="Absolute, or relative to `base_url`.")]
Milliseconds = Annotated[int, Meta(ge=1, le=600_000)]
Saves = Annotated[
    dict[Name, Annotated[str, Meta(pattern=r"^(/.*)?$")]],
    Meta(description="Names for values of the response, each with its JSON pointer. Use one as `${name}`."),
]


class _Step(Struct, frozen=True, forbid_unknown_fields=True, tag_field="action", tag=str.lower):
    pass


class Goto(_Step, frozen=True):
    """Open a page."""

    url: Url


class Fill(_Step, frozen=True):
    """Put text in a field."""

    selector: Selector
    value: str


class Click(_Step, frozen=True):
    """Click an element."""

    selector: Selector


class Press(_Step, frozen=True):
    """Press a key, such as `Enter`, on an element or else wherever the focus is."""

    key: str
    selector: Selector | None = None


class Wait(_Step, frozen=True):
    """Wait for an element, for a time, or for the page to get a response such as `POST /api/login`."""

    selector: Selector | None = None
    ms: Milliseconds | None = None
    response: Annotated[str, Meta(pattern=r"^[A-Z]+ /")] | None = None
    save: Saves = {}

    def __post_init__(self) -> None:
        if [self.selector, self.ms, self.response].count(None) != 2:
            raise ValueError("give one of `selector`, `ms` and `response`")
        if self.save and not self.response:
            raise ValueError("`save` needs a `response` to read")


class Request(_Step, frozen=True):
    """Call the API with the page's cookies. The status must be `status`, or else under 400."""

    url: Url
    method: Literal["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"] = "GET"
    headers: dict[str, str] = {}
    json: Any = UNSET
    status: Annotated[int, Meta(ge=200, le=599)] | None = None
    save: Saves = {}


Step = Goto | Fill | Click | Press | Wait | Request


class Scenario(Struct, frozen=True, forbid_unknown_fields=True):
    """A browser session to record."""

    version: Literal[1]
    base_url: Annotated[str, Meta(pattern=r"^https?://.")]
    steps: Annotated[list[Step], Meta(min_length=1)]
    secrets: Annotated[list[Name], Meta(description="Environment variables to use as `${NAME}`.")] = []
    response_bodies: Annotated[bool, Meta(description="A twin can be learned only if they are kept.")] = True
    timeout_ms: Annotated[Milliseconds, Meta(description="For each step.")] = 10_000


def _inlined(node: Json, definitions: JsonObject) -> Json:
    if type(node) is list:
        return [_inlined(item, definitions) for item in node]
    if type(node) is not dict:
        return node
    if "$ref" in node:
        return _inlined(definitions[node["$ref"].rpartition("/")[2]], definitions)
    return {name: _inlined(member, definitions) for name, member in node.items() if name != "discriminator"}


def inlined_schema(struct: type[Struct]) -> JsonObject:
    """The JSON Schema without references, so that it can be embedded in another, such as a tool's."""
    schema = msgspec.json.schema(struct)
    return dict(_inlined(schema, schema["$defs"]))


SCHEMA = inlined_schema(Scenario)


def read_scenario(path: Path) -> Json:
    try:
        scenario = exact.parse_file(read_file(path))
        exact.check(scenario)
        return scenario
    except BadInput as error:
        if error.code == "unreadable":
            raise
        raise BadInput(f"{path} is not a scenario: {error.message}") from None


def parse_scenario(document: Json) -> Scenario:
    """Every fault that can be found without a browser is found before the first step changes anything."""
    version = document.get("version") if type(document) is dict else None
    if type(version) is int and version > SCENARIO_VERSION:
        raise BadInput(
            f"the scenario has version {version} and this rea reads up to {SCENARIO_VERSION}; upgrade rea",
            "unsupported_version",
        )
    try:
        scenario = msgspec.convert(document, Scenario)
    except msgspec.ValidationError as error:
        at = re.search(r"`\$\.steps\[(\d+)\]", str(error))
        raise BadInput(
            f"{f'step {int(at[1]) + 1} of ' if at else ''}the scenario is invalid: {error}"
        ) from None
    known = set(scenario.secrets)
    for number, step in enumerate(scenario.steps, 1):
        if unknown := sorted(set(_references(step)) - known):
            raise BadInput(
                f"{title(number, step)}: ${{{unknown[0]}}} is not in `secrets` and no step saved it"
            )
        known.update(step.save if isinstance(step, Wait | Request) else ())
    return scenario


def title(number: int, step: Step) -> str:
    return f"step {number} ({type(step).__name__.lower()})"


def _references(step: Step) -> Iterator[str]:
    return (name for escape, name in _REFERENCE.findall(exact.encode(step).decode()) if not escape)


def filled_text(text: str, values: Mapping[str, Json]) -> str:
    """The text with each `${name}` replaced. `$${name}` stands for those very characters."""
    return _REFERENCE.sub(lambda found: found[0][1:] if found[1] else exact.spell(values[found[2]]), text)


def filled_json(value: Json, values: Mapping[str, Json]) -> Json:
    """A string that is one reference and nothing else takes the value with its type."""
    if type(value) is dict:
        return {filled_text(name, values): filled_json(member, values) for name, member in value.items()}
    if type(value) is list:
        return [filled_json(item, values) for item in value]
    if type(value) is not str:
        return value
    whole = _REFERENCE.fullmatch(value)
    return values[whole[2]] if whole and not whole[1] else filled_text(value, values)
