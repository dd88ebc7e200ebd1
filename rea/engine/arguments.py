"""From tool arguments, or a request to one of the application's routes, to a call."""

from collections.abc import Mapping
from urllib.parse import parse_qsl, urlencode

from rea.engine.calls import Call, Query
from rea.engine.portable import has_other_names, portable_names, renamed
from rea.engine.procedures import tool_call
from rea.engine.schemas import as_type, input_schema, query_arguments, takes_body
from rea.errors import BadInput, Refusal
from rea.model.model import Model
from rea.model.tools import Tool
from rea.rules.expression import quoted
from rea.styles.calls import Request
from rea.styles.endpoints import plain_requests
from rea.styles.procedures import calls_for
from rea.values import exact, paths
from rea.values.exact import Json, JsonObject
from rea.values.multipart import MULTIPART, text_fields
from rea.values.pointers import ABSENT

FORM = "application/x-www-form-urlencoded"


class Signatures:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._query = {tool.name: query_arguments(model, tool, implied=True) for tool in model.tools}
        self._with_body = {tool.name for tool in model.tools if takes_body(model, tool)}
        self._renaming: dict[str, JsonObject] = {}  # filled as tools are called
        self._routes: dict[tuple[str, int], list[Tool]] = {}
        # A literal segment outranks a parameter, from left to right.
        for tool in sorted(model.tools, key=lambda t: [s == "{}" for s in paths.outline(t.path_template)]):
            self._routes.setdefault((tool.method, len(paths.split(tool.path_template))), []).append(tool)

    def from_arguments(self, tool: Tool, arguments: Json) -> Call:
        if not isinstance(arguments, Mapping):
            raise Refusal(f"the arguments of {tool.name} must be an object", "invalid_arguments", True)
        arguments = self._as_sent(tool, arguments)
        names, query = self._query[tool.name], []
        for name, value in arguments.items():
            if name in names:
                query.append((names[name], _scalar(name, value)))
            elif name not in tool.params and (name != "body" or tool.name not in self._with_body):
                known = portable_names(tuple(_schema(self._model, tool)["properties"])).values()
                raise Refusal(
                    f"{tool.name} has no argument {ascii(name)[:80]}; it takes: {', '.join(known) or 'none'}",
                    "unknown_argument",
                    True,
                )
        for name in tool.params:
            if arguments.get(name, "") == "":
                raise Refusal(f"{tool.name} needs the argument {name}", "missing_argument", True)
        values = tuple([_scalar(name, arguments[name]) for name in tool.params])
        body = arguments.get("body", ABSENT)
        if body is not ABSENT:
            _check(body, "/body")
            body = exact.copy(body)
        return Call(tool, values, values, tuple(query), body)

    def _as_sent(self, tool: Tool, arguments: Mapping[str, Json]) -> Json:
        if (schema := self._renaming.get(tool.name)) is None:
            schema = _schema(self._model, tool)
            schema = self._renaming[tool.name] = schema if has_other_names(schema) else {}
        return renamed(dict(arguments), schema, to_portable=False) if schema else arguments

    def route(self, method: str, path: str) -> tuple[Tool, list[str]] | None:
        for tool in self._routes.get((method.upper(), len(paths.split(path))), ()):
            if (spelled := paths.match(tool.path_template, path)) is not None:
                return tool, spelled
        return None

    def own_route(self, method: str, path: str) -> tuple[Tool, list[str]] | None:
        """As `route`, for a path as the application spells it. A plain route is none of its own."""
        spelling = self._model.spelling
        plain = spelling.plain(path)
        is_own = plain not in self._model.plain_routes and paths.decode(
            spelling.spelled(plain)
        ) == paths.decode(path)
        return self.route(method, plain) if is_own else None

    def from_request(self, method: str, target: str, content: bytes | None, content_type: str) -> Call:
        _check(target, "/target")
        path, _, query_text = target.partition("?")
        found = self.own_route(method, path)
        if found is None:
            raise Refusal(
                f"the recording holds no route like {method.upper()} {quoted(path, 200)}", "unknown_route"
            )
        query = self._known(found[0], self.query(query_text))
        return Call.by_route(*found, query, self.body(content, content_type))

    def from_plain(self, request: Request) -> Call:
        """A call of a route that stands for a GraphQL or RPC operation."""
        found = self.route(request.method, request.path)
        if found is None:
            raise Refusal("the recording holds no call of this operation that can be used", "not_recorded")
        return Call.by_route(*found, self._known(found[0], request.query), request.body)

    def query(self, text: str) -> Query:
        pairs = parse_qsl(text, keep_blank_values=True)
        return tuple(pair for pair in pairs if pair[0] not in self._model.ignored_query)

    def _known(self, tool: Tool, query: Query) -> Query:
        for name, _ in query:
            if name not in self._query[tool.name].values():
                known = query_arguments(self._model, tool).values()
                raise Refusal(
                    f"the recording does not show what the query parameter {quoted(name)} does to "
                    f"{tool.name}; it takes: {', '.join(known) or 'none'}",
                    "unknown_argument",
                )
        return query

    def body(self, content: bytes | None, content_type: str) -> Json:
        if not content:
            return ABSENT
        if content_type.lower().startswith(MULTIPART):
            if (fields := text_fields(content, content_type)) is None:
                raise Refusal("a multipart form is taken only whole, and without files", "invalid_body")
            return form_members(urlencode(fields))
        # curl labels JSON as a form unless it is told otherwise.
        if content_type.lower().startswith(FORM) and content.lstrip()[:1] not in (b"{", b"["):
            try:
                return form_members(content.decode(), errors="strict")
            except UnicodeDecodeError:
                raise Refusal("the form is not UTF-8", "invalid_body", True) from None
        try:
            return exact.parse(content)
        except BadInput as error:
            raise Refusal(f"the request body cannot be used: {error.message}", error.code, True) from None


def as_sent(model: Model, name: str, arguments: JsonObject) -> tuple[str, JsonObject]:
    """A call that the twin takes, with the model's name for the tool and the application's for the rest."""
    tool = model.tool[name]
    return tool.name, renamed(arguments, _schema(model, tool), to_portable=False)


def route_calls(model: Model, name: str, arguments: JsonObject) -> list[tuple[str, JsonObject]]:
    """The call itself; or for a GraphQL or RPC tool, the calls of the routes that it stands for."""
    if name not in model.procedure:
        return [(name, arguments)]
    made, signatures, found = tool_call(model, name, arguments), Signatures(model), []
    for request in plain_requests(made.endpoint, made.request()):
        call = signatures.from_plain(request)
        names = {sent: argument for argument, sent in query_arguments(model, call.tool, implied=True).items()}
        given: JsonObject = {names[sent]: value for sent, value in call.query}
        given |= zip(call.tool.params, call.values, strict=True)
        found.append((call.tool.name, given if call.body is ABSENT else given | {"body": call.body}))
    return found


def as_offered(model: Model, name: str, arguments: JsonObject) -> tuple[str, JsonObject]:
    """A call in the application's own names, as an agent that follows the catalog makes it."""
    if model.tool[name].path_template in model.plain_routes:
        call = Signatures(model).from_arguments(model.tool[name], arguments)
        for operation, made in calls_for(
            model.endpoints, Request(call.tool.method, call.path, call.query, call.body)
        ):
            recorded = {argument.name for argument in operation.arguments}
            if made.endpoint.envelope or type(call.body) is not dict or recorded.issuperset(call.body):
                return made.procedure.name, renamed(made.arguments, made.procedure.schema, to_portable=True)
        raise Refusal(f"no recorded operation makes this call of {name}", "not_recorded")
    schema = _schema(model, model.tool[name])
    kinds = {key: member["type"] for key, member in schema["properties"].items() if key != "body"}
    typed = {key: as_type(kinds[key], exact.spell(v)) if key in kinds else v for key, v in arguments.items()}
    return name, renamed(typed, schema, to_portable=True)


def _schema(model: Model, tool: Tool) -> JsonObject:
    return input_schema(model, tool, model.view.get(tool.name), model.plan.get(tool.name))


def form_members(text: str, errors: str = "replace") -> dict[str, Json]:
    members: dict[str, Json] = {}
    for name, value in parse_qsl(text, keep_blank_values=True, errors=errors):
        members[name] = [*members.get(name, []), value] if name.endswith("[]") else value
    return members


def _scalar(name: str, value: Json) -> str:
    if type(value) not in (str, int, float, bool):
        raise Refusal(f"the argument {name} must be a string, a number or a boolean", "wrong_type", True)
    _check(value, f"/{name}")
    return exact.spell(value)


def _check(value: Json, at: str) -> None:
    try:
        exact.check(value, at)
    except BadInput as error:
        raise Refusal(error.message, error.code, True) from None
