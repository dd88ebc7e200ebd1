"""The adapters in one piece: records in, and records of plain routes out."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from rea.capture.records import Body, Record
from rea.learn.recordings.adapters import absences, answers, methods, procedures, rpc
from rea.learn.recordings.adapters.answers import Plain
from rea.learn.recordings.adapters.calls import Invoked, Method
from rea.learn.recordings.adapters.operations import route_methods
from rea.learn.recordings.adapters.projections import with_projections
from rea.learn.recordings.adapters.routed import Routed
from rea.learn.recordings.adapters.spellings import find_spelling, with_plain_paths
from rea.learn.recordings.adapters.traffic import Exchanged, traffic_of
from rea.learn.recordings.bodies import Bodies
from rea.model.endpoints import Endpoint
from rea.model.spellings import PathSpelling
from rea.styles import clock_objects
from rea.styles.endpoints import endpoint_at
from rea.values import exact, paths, pointers
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT


class Adapted(NamedTuple):
    recordings: list[Sequence[Record]]
    endpoints: tuple[Endpoint, ...] = ()
    spelling: PathSpelling = PathSpelling()


class _Found(NamedTuple):
    endpoint: Endpoint
    methods: list[Method]
    offer: Callable[[Endpoint, Sequence[Routed]], Endpoint]  # gives it its operations and its tools


def adapt(recordings: Sequence[Sequence[Record]], origin: str, bodies: Bodies) -> Adapted:
    spelling = find_spelling([r for records in recordings for r in records if r.origin == origin])
    plain = [with_plain_paths(records, origin, spelling) for records in recordings]
    return _with_plain_routes(plain, origin, bodies)._replace(spelling=spelling)


def _with_plain_routes(recordings: Sequence[Sequence[Record]], origin: str, bodies: Bodies) -> Adapted:
    traffic = traffic_of(recordings, origin, bodies)
    found = list(_graphql(traffic))
    taken = {each.endpoint.path for each in found}
    for each in rpc.find_endpoints([each for each in traffic if each.request.path not in taken]):
        own = methods.methods_of(each.path, list(rpc.calls_to(each)))
        found.append(
            _Found(Endpoint(each.path, (), envelope=each.envelope), own, procedures.offering_methods)
        )
    if not found:
        return Adapted(list(recordings))
    others = [r.path for records in recordings for r in records if r.origin == origin]
    clocks = _clock_objects([method for _, own, _ in found for method in own])
    routes = route_methods(
        methods.with_scopes([_with_clocks(method, clocks) for _, own, _ in found for method in own]),
        {segment for path in others for segment in paths.split(path)[:1]},
    )
    presence = answers.Presence(routes)
    taught = (routed for routed in routes if routed.operation.method and not routed.is_derived)
    plain = [each for routed in taught for each in answers.exchanges(routed, presence)]
    routes = absences.with_usual_absences(absences.passing_over(routes, plain), plain)
    endpoints = procedures.with_tool_names(
        [
            offer(
                replace(endpoint, clock_objects=clocks),
                [r for r in routes if r.method.endpoint == endpoint.path],
            )
            for endpoint, _, offer in found
        ]
    )
    parts: dict[int, list[Plain]] = {}
    for one in sorted(with_projections(plain), key=lambda one: one.call.position):
        parts.setdefault(one.call.record.ordinal, []).append(one)

    def rewritten(record: Record) -> Iterator[Record]:
        if record.origin == origin and endpoint_at(endpoints, record.method, record.path):
            yield from _records(record, parts.get(record.ordinal, ()))
        else:
            yield record

    return Adapted([[new for old in records for new in rewritten(old)] for records in recordings], endpoints)


def _graphql(traffic: Sequence[Exchanged]) -> Iterator[_Found]:
    by_path: dict[str, list[Exchanged]] = {}
    for each in traffic:
        first = each.answer[0] if type(each.answer) is list and each.answer else each.answer
        if type(first) is dict and first and first.keys() <= {"data", "errors", "extensions"}:
            by_path.setdefault(each.request.path, []).append(each)
    for path, exchanges in by_path.items():
        if any("{" in str(dict(each.request.query).get("query") or each.request.body) for each in exchanges):
            # Other recordings must not pay for loading GraphQL's parser.
            from rea.learn.recordings.adapters import graphql, graphql_tools

            documents, persisted = graphql.read_documents(exchanges)
            if documents:
                own, endpoint = graphql.methods_of(path, documents)
                yield _Found(
                    replace(endpoint, persisted=persisted), own, partial(graphql_tools.offering, documents)
                )


def _clock_objects(found: Sequence[Method]) -> dict[str, JsonObject]:
    results = (call.result for method in found for call in method.successes)
    members = ((at.rpartition("/")[2], value) for result in results for at, value in pointers.walk(result))
    return {name: value for name, value in members if clock_objects.as_text(value) and not name.isdecimal()}


def _with_clocks(method: Method, clocks: dict[str, JsonObject]) -> Method:
    def rewritten(call: Invoked) -> Invoked:
        outcome = call.outcome._replace(result=clock_objects.with_texts(call.result, clocks))
        return dataclasses.replace(
            call, arguments=clock_objects.with_texts(call.arguments, clocks), outcome=outcome
        )

    return dataclasses.replace(method, calls=tuple(map(rewritten, method.calls)))


def _records(record: Record, parts: Sequence[Plain]) -> Iterator[Record]:
    """They share the record's number, and follow one another within its time."""
    duration = record.duration_ns // max(len(parts), 1)
    for index, (_, _, request, reply) in enumerate(parts):
        started = None if record.started_ns is None else record.started_ns + index * duration
        yield Record(
            record.ordinal, request.method, record.origin, request.path, reply.status, request.query,
            started, duration, _body(request.body), _body(reply.body),
        )  # fmt: skip


def _body(value: Json) -> Body:
    return Body() if value is ABSENT else Body("application/json", exact.encode(value).decode())
