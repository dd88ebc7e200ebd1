"""Reads recorded GraphQL requests as calls of their root fields."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from rea.errors import Refusal
from rea.learn.recordings.adapters import graphql_children
from rea.learn.recordings.adapters.calls import Invoked, Method
from rea.learn.recordings.adapters.graphql_results import as_lists, typenames_in, untyped, with_result
from rea.learn.recordings.adapters.traffic import Exchanged
from rea.model.endpoints import Endpoint
from rea.styles.calls import Outcome
from rea.styles.graphql import connections, errors
from rea.styles.graphql.documents import TYPENAME, Field
from rea.styles.graphql.roots import Message, Root, below, messages, roots
from rea.styles.graphql.selections import selection_of, stored
from rea.values import basis, exact, pointers
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT
from rea.values.words import vocabulary

# Positions within a record: a message's operations follow one another, each with its nested lists.
_ROOM_FOR_LISTS = 10**6
_ROOM = _ROOM_FOR_LISTS * 10**6


class Answered(NamedTuple):
    position: tuple[int, int, int]
    exchange: Exchanged
    message: Message  # with its text, if it is a persisted query
    root: Field
    answer: JsonObject


def read_documents(exchanges: Sequence[Exchanged]) -> tuple[list[Answered], dict[str, str]]:
    """Each request that can be read, and the persisted queries."""
    pairs = []
    for each in exchanges:
        answers = each.answer if type(each.answer) is list else [each.answer]
        with suppress(Refusal):
            pairs += [(each, *pair) for pair in enumerate(zip(messages(each.request), answers, strict=False))]
    persisted = {one.document_id: one.text for _, _, (one, _) in pairs if one.document_id and one.text}
    found = []
    for each, place, (message, answer) in pairs:
        is_resent = not message.text and "PersistedQueryNotFound" in str(answer)[:200]
        if type(answer) is dict and answer.keys() & {"data", "errors"} and not is_resent:
            with suppress(Refusal):
                whole = message._replace(text=message.text or persisted.get(message.document_id or ""))
                found.append(Answered((*each.position, place * _ROOM), each, whole, whole.root({}), answer))
    return found, persisted


def methods_of(path: str, documents: Sequence[Answered]) -> tuple[list[Method], Endpoint]:
    """Also the endpoint, as yet without operations."""
    grouping = dict(
        _namespaces([(Root(d.root.name, {}, d.root, ()), d.answer.get("data")) for d in documents])
    )
    namespaces = tuple(grouping)
    by_name: dict[str, list[tuple[Root, Invoked]]] = {}
    called = [each for document in documents for each in _calls(document, namespaces)]
    children = graphql_children.find_children(called)
    for root, call in graphql_children.with_children_apart(called, children) if children else called:
        by_name.setdefault(root.name, []).append((root, call))
    typenames = {name: typenames_in(own) for name, own in by_name.items()}
    mixed = {kind for own in typenames.values() for kinds in own.values() if len(kinds) > 1 for kind in kinds}
    methods, paged = [], {}
    for name, own in by_name.items():
        if any(connections.is_connection(r.field) and not connections.only_counts(r.field) for r, _ in own):
            calls, paged[name] = as_lists(own)
        else:
            calls = [with_result(call, stored(root.field, call.result)) for root, call in own]
        calls = [call if call.failed else with_result(call, untyped(call.result, mixed)) for call in calls]
        single = {at: next(iter(kinds)) for at, kinds in typenames[name].items() if len(kinds) == 1}
        kind, _, label = name.partition(".")
        if kind == "nested":
            calls = [
                graphql_children.naming_the_parent(call, children[label])
                for call in calls
                if call.result is not None
            ]
        if calls:
            methods.append(Method(path, name, label, tuple(calls), kind == "mutation", typenames=single))
    valid = (d.root for d in documents if d.answer.get("data") or "path" in str(d.answer.get("errors")))
    fields = {name for root in valid for name in _names(root)} | {TYPENAME}
    fields |= _OF_CONNECTIONS if "edges" in fields or "nodes" in fields else set()
    by_field: dict[str, set[str]] = {}
    for at, kinds in (pair for own in typenames.values() for pair in own.items()):
        if at and "#" not in at:
            by_field.setdefault(at.rpartition("/")[2], set()).update(kinds)
    usual = {name: next(iter(kinds)) for name, kinds in by_field.items() if len(kinds) == 1}
    usual |= {name: kind for name, kind in grouping.items() if kind}
    endpoint = Endpoint(
        path,
        (),
        namespaces=namespaces,
        children=children,
        connections=paged,
        fields=tuple(sorted(fields)),
        typenames=usual,
    )
    return methods, _with_extensions(
        endpoint, [each.answer for each in documents if not each.answer.get("errors")]
    )


def _with_extensions(endpoint: Endpoint, answers: Sequence[JsonObject]) -> Endpoint:
    first, *others = [
        {name: value for name, value in each.items() if name != "data"} for each in answers
    ] or [{}]

    def varying(at: str) -> Iterator[str]:
        value, theirs = pointers.get(first, at), [pointers.get(other, at) for other in others]
        if all(type(each) is dict for each in (value, *theirs)):
            for name in dict.fromkeys(name for each in (value, *theirs) for name in each):
                yield from varying(at + pointers.join([name]))
        elif any(not exact.same(each, value) for each in theirs):
            yield at

    unknown = tuple(varying(""))
    return replace(endpoint, beside_data=basis.plain(basis.forget(first, unknown)), varying=unknown)


_OF_CONNECTIONS = vocabulary("edges node cursor pageInfo hasNextPage hasPreviousPage startCursor endCursor")


def _names(parent: Field) -> Iterator[str]:
    for field in parent.fields:
        yield field.name
        yield from _names(field)


def _namespaces(parents: Sequence[tuple[Root, Json]]) -> Iterator[tuple[str, Json]]:
    """The fields that lead to others which take arguments, as `viewer` does; each with its type."""
    by_name: dict[str, list[tuple[Root, Json]]] = {}
    for parent, value in parents:
        for field in parent.field.fields:
            root = below(parent, field)
            by_name.setdefault(root.name, []).append(
                (root, value.get(field.key) if type(value) is dict else None)
            )
    for name, own in by_name.items():
        inner = [field for root, _ in own for field in root.field.fields if field.name != TYPENAME]
        takes_arguments = any(root.field.arguments for root, _ in own)
        is_entity = any(field.name == "id" for field in inner)
        leads_on = all(field.fields for field in inner) or not takes_arguments
        if (
            any(field.arguments for field in inner)
            and leads_on
            and not (takes_arguments and name.startswith("mutation"))
            and not (
                is_entity
                and (takes_arguments or not any(field.arguments and field.fields for field in inner))
            )
            and not any(type(value) is list or connections.is_connection(root.field) for root, value in own)
        ):
            shown = (connections.shown_by_name(root.field, value).get(TYPENAME) for root, value in own)
            yield name, next(filter(None, shown), None)
            yield from _namespaces(own)


def _calls(document: Answered, namespaces: Sequence[str]) -> Iterator[tuple[Root, Invoked]]:
    record, (recording, time, place) = document.exchange.record, document.position
    own = list(roots(document.root, namespaces))
    for index, root in enumerate(own):
        result = pointers.get(document.answer.get("data"), pointers.join(root.keys))
        error = errors.detached(root, document.answer)
        if (
            error
            and not any("path" in each for each in error["errors"])
            and not _blames_variables(error, own)
        ):
            continue  # The document is at fault, and the operation never ran.
        if error and (result in (None, ABSENT) or not root.field.fields):
            outcome = Outcome(error=error, status=record.status)
        elif result is not ABSENT and not error:
            outcome = Outcome(result)
        else:
            continue
        position = recording, time, place + index * _ROOM_FOR_LISTS
        yield root, Invoked(position, record, root.name, root.arguments, outcome, selection_of(root.field))


def _blames_variables(error: JsonObject, own: Sequence[Root]) -> bool:
    """Some servers give no `path`. Only an error about a document says "query field" or the like."""
    said = " ".join(str(each.get("message")) for each in error["errors"]).lower()
    return len(own) == 1 and not any(
        text in said for text in ("query field", "syntax", "unknown argument", "not found in type")
    )
