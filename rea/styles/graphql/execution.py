"""Answers a GraphQL request from the twin's plain routes."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from rea.errors import Refusal
from rea.model.endpoints import Connection, Endpoint, Operation
from rea.rules.expression import quoted
from rea.styles.calls import Outcome, Reply, Request, Resources
from rea.styles.graphql import connections, errors
from rea.styles.graphql.children import is_child, root_of_child
from rea.styles.graphql.documents import TYPENAME, Field, malformed
from rea.styles.graphql.roots import UNKNOWN_DOCUMENT, Message, Root, below, merged, messages, roots
from rea.styles.graphql.selections import Projection, selection_of
from rea.styles.resolving import operation_for, resolve
from rea.values import basis
from rea.values.basis import UNKNOWN, Assumed, NeedsUnknown
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT

# What Apollo's protocol answers to an unknown hash. The client then sends the text.
_NOT_PERSISTED = {"message": "PersistedQueryNotFound", "extensions": {"code": "PERSISTED_QUERY_NOT_FOUND"}}


def answer(endpoint: Endpoint, request: Request, twin: Resources) -> Reply:
    replies = [_answer_message(endpoint, request, message, twin) for message in messages(request)]
    if not replies:
        raise malformed("the batch is empty")
    return Reply(200, [reply.body for reply in replies]) if type(request.body) is list else replies[0]


def _answer_message(endpoint: Endpoint, request: Request, message: Message, twin: Resources) -> Reply:
    try:
        root = message.root(endpoint.persisted)
    except Refusal as refusal:
        if refusal.code == UNKNOWN_DOCUMENT and len(message.document_id or "") == 64:
            return Reply(200, basis.assumed({"errors": [_NOT_PERSISTED]}))
        raise
    if request.method == "GET" and root.name != "query":
        raise malformed(f"a {root.name} needs a POST")
    return execute(endpoint, root, twin)


def invoked(endpoint: Endpoint, request: Request) -> Iterator[tuple[str, JsonObject]]:
    """Each operation's name and arguments. Which page is wanted is no concern of its route."""
    for message in messages(request):
        for root in roots(message.root(endpoint.persisted), endpoint.namespaces):
            arguments = root.arguments
            if root.name in endpoint.connections:
                arguments = {
                    name: value for name, value in arguments.items() if name not in ("first", "after")
                }
            yield root.name, arguments


def execute(endpoint: Endpoint, root: Field, twin: Resources) -> Reply:
    _check_fields(root, frozenset(endpoint.fields))
    execution = _Execution(endpoint, twin)
    body: JsonObject = {"data": execution.namespace(Root(root.name, {}, root, ()))}
    if execution.fate != "partial":
        body = {"data": None} if execution.fate == "null" else {}
    body |= basis.forget(endpoint.beside_data, endpoint.varying)
    return Reply(execution.status, body | {"errors": execution.errors} if execution.errors else body)


def _check_fields(parent: Field, known: frozenset[str]) -> None:
    for field in parent.fields:
        if field.name not in known:
            raise Refusal(f"no recorded answer has the field {quoted(field.name)}", "unknown_field")
        _check_fields(field, known)


class _Execution:
    def __init__(self, endpoint: Endpoint, twin: Resources) -> None:
        self._endpoint, self._twin = endpoint, twin
        self.errors: list[Json] = []
        self.status = 200
        self.fate = "partial"  # of `data`; an error in a field that cannot be null takes it all

    def namespace(self, parent: Root) -> JsonObject:
        data: JsonObject = {}
        for field in merged(parent.field.fields):
            root = below(parent, field)
            if self.fate != "partial":
                break
            if field.name == TYPENAME:
                usual = UNKNOWN if parent.keys else basis.assumed(parent.name.capitalize())
                data[field.key] = self._endpoint.typenames.get(parent.name, usual)
            elif root.name in self._endpoint.namespaces:
                data[field.key] = self.namespace(root)
            else:
                data[field.key] = self._result(root)
        return data

    def _result(self, root: Root) -> Json:
        operation = operation_for(self._endpoint, root.name, root.arguments)
        projection = Projection(
            operation.typenames, self._endpoint.typenames, partial(self._child, root), self._twin.spend
        )
        if connection := self._endpoint.connections.get(root.name):
            outcome, is_page = self._page(root, operation, connection)
        else:
            outcome, is_page = self._resolve(root, operation, root.arguments), False
        self.status = max(self.status, outcome.status)
        if outcome.error is ABSENT:
            return (projection.connection if is_page else projection.select)(root.field, outcome.result, "")
        found = errors.attached(root, basis.get(outcome.error, "/errors"))
        self.fate = basis.bare(basis.get(outcome.error, "/data"))
        if type(basis.bare(found)) is not list or self.fate not in ("partial", "null", "absent"):
            raise NeedsUnknown("the application would answer with an error whose words are unknown")
        self.errors += map(basis.assumed, found.value) if type(found) is Assumed else found
        return None

    def _child(self, root: Root, field: Field, path: str, holder: JsonObject) -> Json:
        children, id = self._endpoint.children, basis.bare(holder.get("id"))
        if not is_child(field, path.rpartition("/")[2] or root.name, children):
            return ABSENT
        with suppress(Refusal):
            if type(id) in (str, int):
                return self._result(root_of_child(field, id, children))
        self._twin.spend(0)  # Too much work is no reason to call the list unknown.
        return UNKNOWN

    def _resolve(self, root: Root, operation: Operation, arguments: JsonObject) -> Outcome:
        wanted = selection_of(root.field)
        is_connection = root.name in self._endpoint.connections
        return resolve(
            self._endpoint, operation, arguments, self._twin, {"nodes": wanted} if is_connection else wanted
        )

    def _page(self, root: Root, operation: Operation, connection: Connection) -> tuple[Outcome, bool]:
        """Cut from all the rows; or, where the recording never read them all, the route's own page."""
        pager = connections.Pager(connection, root.arguments)
        others = {name: value for name, value in root.arguments.items() if name not in connections.PAGING}
        try:
            outcome = self._resolve(root, operation, others)
            rows, total, has_more = _parts(outcome.result)
            if rows is None:
                return outcome, False
            if basis.bare(has_more) is not True:
                return Outcome(pager.of_all(rows, len(rows) if total is UNKNOWN else total)), True
        except Refusal:
            if not any(argument.name == "limit" for argument in operation.arguments):
                raise
        if pager.size is None or root.arguments.get("last") is not None or root.arguments.get("before"):
            raise Refusal(
                "the recording never read all of this connection; give `first`", "unsupported_query"
            )
        start = pager.start([])
        outcome = self._resolve(root, operation, others | {"limit": pager.size, "offset": start})
        rows, total, has_more = _parts(outcome.result)
        return (outcome, False) if rows is None else (Outcome(pager.page(rows, start, total, has_more)), True)


def _parts(result: Json) -> tuple[list[Json] | None, Json, Json]:
    rows, total, has_more = (basis.get(result, at) for at in ("/nodes", "/total", "/has_more"))
    if rows is UNKNOWN:
        raise NeedsUnknown("the rows of this connection are unknown")
    found = list(map(basis.assumed, rows.value)) if type(rows) is Assumed else rows
    return (
        found if type(found) is list else None,
        UNKNOWN if total is ABSENT else total,
        UNKNOWN if has_more is ABSENT else has_more,
    )
