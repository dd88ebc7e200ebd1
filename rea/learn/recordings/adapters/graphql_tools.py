"""The tools of a GraphQL endpoint: one for each recorded operation, whatever it spelled inline."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from graphql import print_ast
from msgspec.structs import replace

from rea.errors import Refusal
from rea.learn.recordings.adapters.graphql import Answered
from rea.learn.recordings.adapters.procedures import schema_of
from rea.learn.recordings.adapters.routed import Routed
from rea.model.endpoints import Endpoint, Operation, Procedure, Result
from rea.styles.graphql import literals
from rea.styles.graphql.documents import definition_in, is_required, parsed, root_of
from rea.styles.graphql.roots import global_id, roots
from rea.styles.graphql.selections import selection_of
from rea.styles.resolving import operation_for
from rea.values import pointers
from rea.values.exact import JsonObject

_MARK = "\0"  # before a variable's name, in place of its value


def offering(documents: Sequence[Answered], endpoint: Endpoint, routes: Sequence[Routed]) -> Endpoint:
    operations = [_with_typename(routed) for routed in routes]
    if any(each.name.startswith("query.node.") for each in operations):
        operations += filter(None, (_as_node(routed, operations) for routed in routes))
    endpoint = replace(endpoint, operations=tuple(operations))
    return replace(endpoint, procedures=tuple(_procedures(endpoint, documents)))


def _with_typename(routed: Routed) -> Operation:
    """Its entities have the type that another operation showed."""
    operation, kind, payload = routed.operation, routed.kind, routed.payload
    if not (kind and kind.typename and payload):
        return operation
    return replace(
        operation, typenames={payload.at.removesuffix("/nodes"): kind.typename} | operation.typenames
    )


def _as_node(routed: Routed, others: Sequence[Operation]) -> Operation | None:
    """Relay's `node` reads any entity by its global id, as this operation reads one kind."""
    operation, key = routed.operation, routed.operation.argument("key")
    id = global_id(key.example) if key else None
    is_plain = operation.path == f"{operation.collection}/{{id}}" and operation.result == Result(entities="")
    if (
        not (key and id and is_plain)
        or operation.writes
        or any(o.name == f"query.node.{id[0]}" for o in others)
    ):
        return None
    typenames = {"": id[0]} | operation.typenames
    arguments = (replace(key, at="/id"),)
    return replace(
        operation, name=f"query.node.{id[0]}", arguments=arguments, wrappers=(), typenames=typenames
    )


def _procedures(endpoint: Endpoint, documents: Sequence[Answered]) -> Iterator[Procedure]:
    groups: dict[tuple[str, str | None], list[Answered]] = {}
    widest_first = sorted(documents, key=lambda each: -len(list(pointers.walk(selection_of(each.root)))))
    for document in (each for each in widest_first if each.answer.get("data")):
        text, name = (document.message.text or "").removeprefix("\ufeff"), document.message.name
        fields = literals.invoking_fields(text, name, endpoint.namespaces)
        bare = literals.with_arguments(text, [(field, field.others) for field in fields])
        own_name = definition_in(text, name).name
        groups.setdefault((print_ast(parsed(bare)), own_name.value if own_name else None), []).append(
            document
        )
    for (text, name), own in groups.items():
        with suppress(Refusal):  # It asks for what is no operation, such as the schema.
            yield _procedure(endpoint, text, name, own)


def _procedure(endpoint: Endpoint, bare: str, name: str | None, documents: Sequence[Answered]) -> Procedure:
    invoked = [root for each in documents for root in roots(each.root, endpoint.namespaces)]
    operations = [operation_for(endpoint, root.name, root.arguments) for root in invoked]
    if not operations or not all(operation.method for operation in operations):
        raise Refusal("a login is no tool")
    fields, names = (
        literals.invoking_fields(bare, name, endpoint.namespaces),
        literals.declared_in(bare, name),
    )
    lifted: list[dict[str, str]] = [{} for _ in fields]  # for each field: by inline argument, its variable
    calls: list[JsonObject] = []
    enums: list[str] = []
    for document in documents:
        variables = dict(document.message.variables)
        text = (document.message.text or "").removeprefix("\ufeff")
        for own, field in zip(lifted, literals.invoking_fields(text, name, endpoint.namespaces), strict=True):
            enums += literals.enums_in(field)
            for argument, value in literals.inline_values(field).items():
                if argument not in own:
                    own[argument] = argument if argument not in names else f"{argument}_{len(names)}"
                    names.append(own[argument])
                variables[own[argument]] = value
        calls.append(variables)
    spelled = [
        (f, f.others | {a: f"${v}" for a, v in own.items()}) for f, own in zip(fields, lifted, strict=True)
    ]
    text = literals.with_arguments(bare, spelled)
    first = next(roots(root_of(text, name, {each: _MARK + each for each in names}), endpoint.namespaces))
    marks = ((at, value) for at, value in pointers.leaves(first.arguments) if str(value).startswith(_MARK))
    declared = definition_in(text, name).variable_definitions or ()
    required = [each.variable.name.value for each in declared if is_required(each)]
    return Procedure(
        name or "_".join(dict.fromkeys(root.name.partition(".")[2] for root in invoked)),
        text,
        tuple(dict.fromkeys(map(endpoint.operations.index, operations))),
        {value.removeprefix(_MARK): at for at, value in marks},
        schema_of(calls, names, required),
        name or "",
        tuple(dict.fromkeys(enums)),
    )
