"""GraphQL and RPC endpoints, and how each of their operations reads as a call of a plain resource route.

The rest of the model knows only those routes: `removeTask(7)` is `DELETE /tasks/7` there.
"""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import Literal

from msgspec import Struct

from rea.values import paths
from rea.values.exact import Json, JsonObject

Role = Literal[
    "member",  # of the route's body, or a parameter of its query
    "key",  # names the entity, or several
    "fields",  # lists the members to show
    "expansion",  # adds the member of its name to those that `fields` lists
    "count",  # a flag that gives the number of the rows in their place; its example is such a number
    "conditions",  # `[[field, operator, value], ...]`
    "order",  # `[[field, direction], ...]`
    "selector",  # part of the operation's name, as the model and the method are in a generic `execute`
    "constant",  # the same in every call of the application, such as the name of a database
    "credential",
]


class Argument(Struct, frozen=True, omit_defaults=True):
    at: str  # a pointer into the operation's arguments
    name: str
    role: Role = "member"
    example: Json = None


class Result(Struct, frozen=True, omit_defaults=True):
    """Where the route's answer stands in the operation's result."""

    frame: Json = None  # a recorded result
    at: str | None = ""  # None if the result is the frame, whatever the route answers
    each: bool = False  # an array stands there, with an element for each entity that the call names
    bare: bool = False  # an id stands in place of each entity
    counts: tuple[str, ...] = ()  # pointers to the number of entities that were written, or listed
    entities: str | None = None  # in the route's answer, a pointer to the entity or the rows


class Operation(Struct, frozen=True, omit_defaults=True):
    """An RPC method or a GraphQL root field. One that lists, and also reads by id, is two operations."""

    name: str
    method: str  # of the route; empty for a login, whose result is its frame
    path: str = ""
    arguments: tuple[Argument, ...] = ()
    wrappers: tuple[str, ...] = ()  # pointers to the containers that only hold arguments, such as `/input`
    blank: Json = None  # the arguments of a call that says nothing
    batch: str | None = None  # a pointer to an array with an object for each entity to write
    result: Result = Result()
    identity: str = ""  # the member that names its entities
    aliases: tuple[str, ...] = ()  # other members by which its key may name one
    passes_over: bool = False  # an id that names nothing is no error
    usual_absence: JsonObject = {}  # the failure with which other writes told of a missing entity
    numerals: tuple[str, ...] = ()  # the members that are text, and may be sent as whole numbers
    always_shown: tuple[str, ...] = ()  # the members that show whether or not `fields` lists them
    shown_for: dict[str, tuple[str, ...]] = {}  # the members that show when `fields` is this JSON, no array
    typenames: dict[str, str] = {}  # GraphQL's, by the names that lead to an object of the result

    def argument(self, role: Role) -> Argument | None:
        return next((argument for argument in self.arguments if argument.role == role), None)

    @property
    def label(self) -> str:
        """As people call it: `createNote`, or `res.partner.write` of a generic method."""
        selected = [argument.example for argument in self.arguments if argument.role == "selector"]
        return ".".join(selected[-2:]) or re.sub(r"^(query|mutation|nested)\.", "", self.name)

    @property
    def collection(self) -> str:
        return paths.join(paths.split(self.path)[:1])

    @property
    def writes(self) -> bool:
        return self.method not in ("GET", "")


class Envelope(Struct, frozen=True, omit_defaults=True):
    """How an RPC endpoint wraps its calls and their results."""

    named_in: Literal["body", "query", "path"]
    name_member: str = ""
    arguments_member: str = ""  # empty if the arguments are the rest of the body, and the query
    id_member: str = ""  # which the reply repeats
    result_member: str = ""  # empty if the result is the rest of the reply
    request: JsonObject = {}  # the other members of a request
    reply: JsonObject = {}  # and those of a reply that succeeds
    outcome: JsonObject = {}  # the members of a reply that tell success, with the values that do


class Cursors(Struct, frozen=True, omit_defaults=True):
    """How a connection spells the cursor of a row."""

    before: str = ""  # the text around what a cursor holds
    after: str = ""
    encoding: Literal["none", "base64", "unpadded"] = "none"
    field: str = ""  # the row's field that it holds; empty for the row's position
    decoded: bool = False  # of that field, a global id, only the part after the type
    first: int = 0  # the position of the first row
    unlike: tuple[str, ...] = ()  # the arguments with which cursors were spelled otherwise


class Connection(Struct, frozen=True, omit_defaults=True):
    cursors: Cursors | None = None
    recorded: dict[str, str] = {}  # where no rule spells them: cursors, by the id of their row
    default_size: int | None = None
    knows_previous: bool | None = None  # whether `hasPreviousPage` is true after a cursor


class Procedure(Struct, frozen=True, omit_defaults=True):
    """What an agent calls as a tool: a recorded GraphQL document, or an RPC method."""

    name: str
    text: str  # the document, or the method's name
    operations: tuple[int, ...]  # those that it may invoke, by position
    places: dict[str, str] = {}  # by each of its arguments, a pointer into those of the operation
    schema: JsonObject = {}  # of the recorded arguments
    operation_name: str = ""  # within the document
    enums: tuple[str, ...] = ()  # the inline values that stand without quotes


class Endpoint(Struct, frozen=True, omit_defaults=True, dict=True):
    path: str  # where a method's name is part of the path: what stands before it
    operations: tuple[Operation, ...]
    procedures: tuple[Procedure, ...] = ()
    envelope: Envelope | None = None  # None for GraphQL
    clock_objects: dict[str, JsonObject] = {}  # by field, a time that is spelled as `{"year": ...}`
    # The rest is GraphQL's.
    namespaces: tuple[str, ...] = ()  # the fields that only group operations, such as `query.admin`
    children: dict[
        str, str
    ] = {}  # the nested lists that are operations, each with its argument for the parent
    connections: dict[str, Connection] = {}  # by operation
    fields: tuple[str, ...] = ()  # every field that a recorded answer had
    typenames: dict[str, str] = {}  # by namespace, and by field where it always had one type
    beside_data: JsonObject = {}  # what every answer had besides, such as `extensions`
    varying: tuple[str, ...] = ()  # pointers to the parts of that which differed, and so are unknown
    persisted: dict[str, str] = {}  # documents, by the hash or id that stands for them

    @cached_property
    def named(self) -> dict[str, list[Operation]]:
        found: dict[str, list[Operation]] = {}
        for operation in self.operations:
            found.setdefault(operation.name, []).append(operation)
        return found


class PlainRoutes:
    """The routes that stand for operations. The application itself has none of them."""

    def __init__(self, endpoints: Iterable[Endpoint]) -> None:
        routes = {(each.method, each.path) for one in endpoints for each in one.operations if each.method}
        self._routes = sorted(routes, key=lambda route: ([s == "{}" for s in paths.outline(route[1])], route))
        self._roots = {paths.split(template)[0] for _, template in routes}

    def __contains__(self, path: str) -> bool:
        return bool(self._roots) and not self._roots.isdisjoint(paths.split(path)[:1])

    def template(self, method: str, path: str) -> str:
        fitting = (t for m, t in self._routes if m == method and paths.match(t, path) is not None)
        return next(fitting, path)
