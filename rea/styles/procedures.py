"""A tool's call as a request to its endpoint, and a plain route's request as a tool's call."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from rea.errors import Refusal
from rea.model.endpoints import Endpoint, Operation, Procedure
from rea.styles import arguments as wire
from rea.styles import clock_objects, endpoints, rpc
from rea.styles.calls import Request
from rea.values import exact, paths, pointers
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT


class ToolCall(NamedTuple):
    endpoint: Endpoint
    procedure: Procedure
    arguments: JsonObject

    def request(self) -> Request:
        endpoint, procedure = self.endpoint, self.procedure
        if endpoint.envelope:
            return rpc.request_for(endpoint, rpc.Invocation(procedure.text, self._parameters(), 1))
        name = {"operationName": procedure.operation_name} if procedure.operation_name else {}
        return Request(
            "POST", endpoint.path, (), {"query": procedure.text, "variables": self.arguments} | name
        )

    def _parameters(self) -> Json:
        operation = self.endpoint.operations[self.procedure.operations[0]]
        parameters, home = operation.blank, wire.home_of_members(operation)
        for name, value in self.arguments.items():
            at = self.procedure.places.get(name, home + pointers.join([name]))
            if type(parameters) is list and name not in self.procedure.places and not home:
                raise Refusal(
                    f"{self.procedure.name} has no argument {ascii(name)[:80]}", "unknown_argument", True
                )
            parameters = pointers.put(parameters, at, value)
        return parameters


def calls_for(known: Iterable[Endpoint], request: Request) -> Iterator[tuple[Operation, ToolCall]]:
    """The calls that make just this request of a plain route, those that show the most first."""
    for endpoint in known:
        for index, operation in enumerate(endpoint.operations):
            if operation.method != request.method or paths.match(operation.path, request.path) is None:
                continue
            if not operation.writes and (operation.result.bare or operation.result.at is None):
                continue  # It only counts the rows, or shows their ids.
            for procedure in endpoint.procedures:
                if index in procedure.operations and (endpoint.envelope or len(procedure.operations) == 1):
                    with suppress(Refusal):
                        call = _call(endpoint, procedure, operation, request)
                        if _are_alike(endpoints.plain_requests(endpoint, call.request()), request):
                            yield operation, call


def _call(endpoint: Endpoint, procedure: Procedure, operation: Operation, request: Request) -> ToolCall:
    arguments = clock_objects.with_objects(wire.arguments_of(operation, request), endpoint.clock_objects)
    places = dict(procedure.places)
    if endpoint.envelope:
        home = wire.home_of_members(operation)
        members = pointers.get(arguments, home)
        unplaced = {name: home + pointers.join([name]) for name in members} if type(members) is dict else {}
        fixed = {each.at for each in operation.arguments if each.role in wire.FIXED}
        places |= {
            n: at for n, at in unplaced.items() if at not in {*places.values(), *fixed, *operation.wrappers}
        }
    found = {name: pointers.get(arguments, at) for name, at in places.items()}
    needed = procedure.schema.get("required", ())
    given = {
        name: value
        for name, value in found.items()
        if value is not ABSENT
        and (
            name in needed
            or not endpoint.envelope
            or not exact.same(value, pointers.get(operation.blank, places[name]))
        )
    }
    return ToolCall(endpoint, procedure, given)


def _are_alike(made: list[Request], wanted: Request) -> bool:
    def line(request: Request) -> object:
        query = set(request.query) - {("offset", "0")}
        return (
            request.method,
            paths.decode(request.path),
            query,
            exact.canonical(request.body or {} if request.body is not ABSENT else {}),
        )

    return [line(each) for each in made] == [line(wanted)]
