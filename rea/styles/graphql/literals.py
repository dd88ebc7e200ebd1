"""Arguments that a document spells inline. A tool takes them as variables that it does not declare."""

import json
from collections.abc import Collection, Iterator
from typing import NamedTuple

from graphql import language as ast
from graphql.utilities import value_from_ast_untyped

from rea.styles.graphql.documents import definition_in
from rea.values.exact import Json, JsonObject


class Invoking(NamedTuple):
    """A field that is an operation, with the text of each of its arguments."""

    node: ast.FieldNode
    inline: dict[str, str]
    others: dict[str, str]  # those that hold a variable


def invoking_fields(text: str, name: str | None, namespaces: Collection[str]) -> list[Invoking]:
    def within(selections: ast.SelectionSetNode | None, path: str) -> Iterator[Invoking]:
        for node in selections.selections if selections else ():
            if isinstance(node, ast.FieldNode):
                spelled = {each.name.value: each.value for each in node.arguments or ()}
                inline = {n: ast.print_ast(v) for n, v in spelled.items() if not _found(v, ast.VariableNode)}
                yield Invoking(
                    node, inline, {n: ast.print_ast(v) for n, v in spelled.items() if n not in inline}
                )
                if f"{path}.{node.name.value}" in namespaces:
                    yield from within(node.selection_set, f"{path}.{node.name.value}")

    definition = definition_in(text, name)
    return list(within(definition.selection_set, definition.operation.value))


def _found(value: ast.ValueNode, kind: type[ast.ValueNode]) -> list[ast.ValueNode]:
    if isinstance(value, ast.ListValueNode):
        return [each for element in value.values for each in _found(element, kind)]
    if isinstance(value, ast.ObjectValueNode):
        return [each for member in value.fields for each in _found(member.value, kind)]
    return [value] if isinstance(value, kind) else []


def inline_values(field: Invoking) -> JsonObject:
    inline = (each for each in field.node.arguments or () if each.name.value in field.inline)
    return {each.name.value: value_from_ast_untyped(each.value) for each in inline}


def enums_in(field: Invoking) -> list[str]:
    values = (each.value for each in field.node.arguments or ())
    return [ast.print_ast(enum) for value in values for enum in _found(value, ast.EnumValueNode)]


def with_arguments(text: str, fields: Collection[tuple[Invoking, dict[str, str]]]) -> str:
    """The document, in which each of these fields has the arguments that are spelled beside it."""
    for field, arguments in reversed(list(fields)):
        assert field.node.name.loc
        start = end = field.node.name.loc.end
        if field.node.arguments and (last := field.node.arguments[-1].loc):
            closing = last.end_token
            while closing.next and closing.kind != ast.TokenKind.PAREN_R:
                closing = closing.next
            end = closing.end
        spelled = ", ".join(f"{name}: {value}" for name, value in arguments.items())
        text = text[:start] + (spelled and f"({spelled})") + text[end:]
    return text


def declared_in(text: str, name: str | None) -> list[str]:
    return [each.variable.name.value for each in definition_in(text, name).variable_definitions or ()]


def inlined(message: JsonObject, namespaces: Collection[str], enums: Collection[str]) -> JsonObject:
    """The message as the application takes it: with the value of each undeclared variable in its place."""
    text, name, variables = message["query"], message.get("operationName"), message["variables"]
    declared = declared_in(text, name)

    def arguments(field: Invoking) -> dict[str, str]:
        own = {n: v[1:] for n, v in field.others.items() if v.startswith("$") and v[1:] not in declared}
        kept = {n: v for n, v in field.others.items() if n not in own}
        return (
            field.inline | kept | {n: _literal(variables[v], enums) for n, v in own.items() if v in variables}
        )

    fields = [(field, arguments(field)) for field in invoking_fields(text, name, namespaces)]
    kept = {variable: value for variable, value in variables.items() if variable in declared}
    return message | {"query": with_arguments(text, fields), "variables": kept}


def _literal(value: Json, enums: Collection[str]) -> str:
    if type(value) is dict:
        members = (
            f"{name}: {_literal(member, enums)}" for name, member in value.items() if name.isidentifier()
        )
        return "{" + ", ".join(members) + "}"
    if type(value) is list:
        return "[" + ", ".join(_literal(element, enums) for element in value) + "]"
    return value if type(value) is str and value in enums else json.dumps(value, ensure_ascii=False)
