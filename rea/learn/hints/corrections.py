"""What `rea.toml` may say. Its JSON Schema is made from these classes, so their docstrings are for users."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from rea.model.tools import LONGEST_NAME
from rea.rules.transforms import TRANSFORMS

Name = Annotated[str, Meta(min_length=1)]
ToolName = Annotated[str, Meta(pattern=rf"^[A-Za-z_][A-Za-z0-9_-]{{0,{LONGEST_NAME - 1}}}$")]
RouteTemplate = Annotated[str, Meta(pattern=r"^(/([^/{}?#\s]+|\{[^/{}]+\}(\.\w+)?))+/?$")]
TransformName = Annotated[str, Meta(extra_json_schema={"enum": sorted(TRANSFORMS)})]
Yes = Annotated[bool, Meta(extra_json_schema={"const": True})]


class _Table(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass


class FieldCorrection(_Table, frozen=True):
    """What a write stores in a field: one of `value`, `member`, `field`, `template` and `generate`.

    `transform` and `cases` work on what `member` or `field` gives. `default` is stored when the member is
    left out. Write null as `{ null = true }`.
    """

    value: Any = UNSET
    member: Name | UnsetType = UNSET
    field: Name | UnsetType = UNSET
    template: Name | UnsetType = UNSET
    generate: Literal["now", "uuid", "sequence", "increment"] | UnsetType = UNSET
    transform: TransformName | UnsetType = UNSET
    cases: dict[str, Any] | UnsetType = UNSET
    default: Any = UNSET

    @property
    def has_default(self) -> bool:
        return self.default is not UNSET


class When(_Table, frozen=True):
    """One test of a body's `member`, of the entity's `field`, or of an `argument` of the path or query."""

    member: Name | UnsetType = UNSET
    field: Name | UnsetType = UNSET
    argument: Name | UnsetType = UNSET
    equals: Any = msgspec.field(name="is", default=UNSET)
    is_not: Any = UNSET
    not_in: list[str | int | float] | UnsetType = UNSET
    above: int | float | UnsetType = UNSET
    below: int | float | UnsetType = UNSET
    longer_than: int | UnsetType = UNSET
    missing: Yes | UnsetType = UNSET
    taken: Yes | UnsetType = UNSET


class Refuse(_Table, frozen=True):
    """Calls of which all of `when` holds. With a `status` they get the application's error, and its `body`.

    Without one, the twin refuses them, and says `because`.
    """

    when: list[When]
    status: Annotated[int, Meta(ge=400, le=599)] | UnsetType = UNSET
    body: Any = UNSET
    because: Name | UnsetType = UNSET


class ToolCorrection(_Table, frozen=True):
    """A tool, under its learned name or its route, such as "POST /api/notes".

    `assume` serves a write that no read confirmed. `required` lists body members.
    """

    name: ToolName | UnsetType = UNSET
    description: Name | UnsetType = UNSET
    hide: bool = False
    assume: bool = False
    required: list[Name] = []
    fields: dict[str, FieldCorrection] = {}
    refuse: list[Refuse] = []


class TypeCorrection(_Table, frozen=True):
    """A type of entity, under the route of its collection. `identity` is the field that tells them apart."""

    identity: Name


class Secrets(_Table, frozen=True):
    """Places, such as "/user/pin", whose values to keep as recorded, or to replace with placeholders."""

    keep: list[Name] = []
    replace: list[Name] = []


class Corrections(_Table, frozen=True):
    """What you know of an application and its recordings do not show.

    `routes` are templates such as "/api/shops/{shop}", which hold for the paths below them too.
    """

    version: Literal[1] = 1
    routes: list[RouteTemplate] = []
    tools: dict[str, ToolCorrection] = {}
    types: dict[str, TypeCorrection] = {}
    secrets: Secrets = msgspec.field(default_factory=Secrets)


def json_schema() -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **msgspec.json.schema(Corrections)}
