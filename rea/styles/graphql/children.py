"""A list inside an entity, such as a post's `comments`, as an operation that takes the entity's id."""

from collections.abc import Mapping

from rea.styles.graphql.documents import Field
from rea.styles.graphql.roots import Root
from rea.values import words
from rea.values.exact import Json


def is_child(field: Field, holder: str, children: Mapping[str, str]) -> bool:
    """`holder` is the name of the field that holds it. A user's `comments` are not those with a `postId`."""
    member = children.get(field.name)
    return member is not None and any(words.akin(member, name) for name in (holder, *field.conditions))


def root_of_child(field: Field, parent_id: Json, children: Mapping[str, str]) -> Root:
    return Root(f"nested.{field.name}", {children[field.name]: parent_id} | field.arguments, field, ())
