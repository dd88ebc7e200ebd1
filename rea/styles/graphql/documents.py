"""A GraphQL document as a tree of fields, with its fragments spread and its variables filled in."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

import graphql
from graphql import language as ast
from graphql.utilities import get_operation_ast, value_from_ast_untyped

from rea.errors import BadInput, Refusal
from rea.rules.expression import quoted
from rea.values import exact
from rea.values.exact import Json, JsonObject

TYPENAME = "__typename"
_MOST_TOKENS = 50_000
_MOST_SELECTIONS = 20_000  # fragments that spread each other multiply


class Field(NamedTuple):
    key: str  # in the answer: its alias, or else its name
    name: str
    arguments: JsonObject
    fields: tuple["Field", ...]
    conditions: tuple[str, ...]  # the types of the fragments that it stands in
    location: JsonObject  # its line and column, as an error gives them

    def named(self, name: str) -> list["Field"]:
        return [field for field in self.fields if field.name == name]


def malformed(problem: str) -> Refusal:
    return Refusal(problem, "invalid_document", True)


@lru_cache(maxsize=256)
def parsed(text: str) -> ast.DocumentNode:
    try:
        return graphql.parse(text.removeprefix("\ufeff"), max_tokens=_MOST_TOKENS)
    except graphql.GraphQLError as error:
        raise malformed(f"the GraphQL document cannot be read: {error.message:.200}") from None
    except RecursionError:
        raise malformed("the GraphQL document is nested too deeply") from None


def definition_in(text: str, name: str | None) -> ast.OperationDefinitionNode:
    definition = get_operation_ast(parsed(text), name)
    if definition is None:
        raise malformed(f"the document has no {f'operation {quoted(name)}' if name else 'single operation'}")
    return definition


def is_required(variable: ast.VariableDefinitionNode) -> bool:
    return isinstance(variable.type, ast.NonNullTypeNode) and variable.default_value is None


def root_of(text: str, name: str | None, variables: Mapping[str, Json]) -> Field:
    """The operation as a field called `query` or `mutation`."""
    definition, values = definition_in(text, name), dict(variables)
    for variable in definition.variable_definitions or ():
        own = variable.variable.name.value
        if is_required(variable) and values.get(own) is None:
            raise Refusal(f"the operation needs the variable {quoted(own)}", "missing_argument", True)
        if variable.default_value and own not in values:
            values[own] = value_from_ast_untyped(variable.default_value)
    kind = definition.operation.value
    try:
        fields = tuple(_Reader(parsed(text), values).fields(definition.selection_set, ()))
    except RecursionError:
        raise malformed("the document's fragments spread themselves") from None
    return Field(kind, kind, {}, fields, (), {})


class _Reader:
    def __init__(self, document: ast.DocumentNode, variables: JsonObject) -> None:
        fragments = (each for each in document.definitions if isinstance(each, ast.FragmentDefinitionNode))
        self._fragments = {fragment.name.value: fragment for fragment in fragments}
        self._variables = variables
        self._count = 0

    def fields(self, selections: ast.SelectionSetNode | None, conditions: tuple[str, ...]) -> Iterator[Field]:
        for node in filter(self._is_included, selections.selections if selections else ()):
            self._count += 1
            if self._count > _MOST_SELECTIONS:
                raise malformed(f"the document selects more than {_MOST_SELECTIONS:,} fields")
            if isinstance(node, ast.FieldNode):
                assert node.loc
                start = node.loc.start_token
                inner = tuple(self.fields(node.selection_set, ()))
                location = {"line": start.line, "column": start.column}
                key = (node.alias or node.name).value
                yield Field(key, node.name.value, self._arguments(node), inner, conditions, location)
            else:
                fragment = self._fragment(node)
                on = (fragment.type_condition.name.value,) if fragment.type_condition else ()
                yield from self.fields(fragment.selection_set, conditions + on)

    def _fragment(self, node: ast.SelectionNode) -> ast.InlineFragmentNode | ast.FragmentDefinitionNode:
        if isinstance(node, ast.InlineFragmentNode):
            return node
        assert isinstance(node, ast.FragmentSpreadNode)
        if node.name.value not in self._fragments:
            raise malformed(f"the document has no fragment {quoted(node.name.value)}")
        return self._fragments[node.name.value]

    def _is_included(self, node: ast.SelectionNode) -> bool:
        said = {each.name.value: self._arguments(each).get("if") for each in node.directives or ()}
        return said.get("skip") is not True and said.get("include") is not False

    def _arguments(self, node: ast.FieldNode | ast.DirectiveNode) -> JsonObject:
        given = {a.name.value: value_from_ast_untyped(a.value, self._variables) for a in node.arguments or ()}
        arguments: JsonObject = _defined(given)
        try:
            exact.check(arguments)
        except BadInput as error:
            raise malformed(error.message) from None
        return arguments


def _defined(value: Json) -> Json:
    """A variable that is not given leaves its member out, and makes its element `null`."""
    if type(value) is dict:
        return {name: _defined(member) for name, member in value.items() if member is not graphql.Undefined}
    if type(value) is list:
        return [None if element is graphql.Undefined else _defined(element) for element in value]
    return value
