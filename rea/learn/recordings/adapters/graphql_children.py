"""Lists inside an entity to which a mutation adds by that entity's id, as `addComment(postId)` does.

Where the rows do not say whose they are, or the list takes filters, the learner could not keep such a list
up to date. So each becomes a read of its own, in whose rows the parent's id stands.
"""

import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from rea.learn.hints import operations as hints
from rea.learn.recordings.adapters.calls import Invoked
from rea.styles.arguments import several
from rea.styles.calls import Outcome, for_each_object
from rea.styles.graphql import connections
from rea.styles.graphql.children import is_child, root_of_child
from rea.styles.graphql.documents import Field
from rea.styles.graphql.roots import Root
from rea.styles.graphql.selections import selection_of, stored, stored_name
from rea.values import exact, pointers, words
from rea.values.exact import Json, JsonObject

Called = tuple[Root, Invoked]


class _Nested(NamedTuple):
    """One entity's list, as one answer showed it."""

    holder: str
    parent_id: Json
    field: Field
    value: Json

    def rows(self) -> list[JsonObject]:
        is_paged = connections.is_connection(self.field) and type(self.value) is dict
        rows = connections.page_in(self.field, self.value).rows if is_paged else self.value
        shown = stored(connections.node_of(self.field) if is_paged else self.field, rows)
        return [row for row in shown if type(row) is dict] if type(shown) is list else []


def _nested_in(field: Field, value: Json, holder: str) -> Iterator[_Nested]:
    for shown in (each for each in several(value) if type(each) is dict):
        id = connections.shown_by_name(field, shown).get("id")
        for inner in (each for each in field.fields if each.fields and each.key in shown):
            if type(id) in (str, int):
                yield _Nested(holder, id, inner, shown[inner.key])
            yield from _nested_in(inner, shown[inner.key], _holder_below(holder, inner))


def _holder_below(holder: str, field: Field) -> str:
    return holder if field.name in ("edges", "node", "nodes") else field.name


def find_children(called: Sequence[Called]) -> dict[str, str]:
    """By the list's field, the argument with which the mutation names the parent."""
    lists: dict[str, list[_Nested]] = {}
    for root, call in called:
        for each in _nested_in(root.field, call.result, root.name):
            lists.setdefault(each.field.name, []).append(each)
    found = {}
    for root, call in called:
        label = root.name.removeprefix("mutation.")
        if label != root.name and hints.verb_of(label) == "create" and not call.failed:
            for name in (name for name in lists if words.akin(name, "".join(hints.nouns_of(label)[-1:]))):
                made = stored(root.field, call.result)
                member = _parent_argument(call.arguments, made, lists[name])
                if member and _needs_a_read_of_its_own(lists[name], member, made):
                    found[name] = member
    return found


def _parent_argument(arguments: Json, result: Json, lists: Sequence[_Nested]) -> str | None:
    made = next((value for at, value in pointers.leaves(result) if at.endswith("/id")), result)
    holding = [each for each in lists if any(row.get("id") == made for row in each.rows())]
    for at, value in pointers.leaves(arguments):
        name = at.rpartition("/")[2]
        own = (each for each in holding if is_child(each.field, each.holder, {each.field.name: name}))
        if any(exact.spell(each.parent_id) == exact.spell(value) for each in own):
            return name
    return None


def _needs_a_read_of_its_own(lists: Sequence[_Nested], member: str, made: Json) -> bool:
    own = [each for each in lists if is_child(each.field, each.holder, {each.field.name: member})]
    takes_filters = any(
        stored_name(each.field) not in (each.field.name, f"{each.field.name}Count") for each in own
    )
    rows = [made, *(row for each in own for row in each.rows())]
    shown = {at.rpartition("/")[2] for row in rows for at, _ in pointers.walk(row)}
    return takes_filters or not any(words.akin(name, member) for name in shown)


def with_children_apart(called: Sequence[Called], children: Mapping[str, str]) -> Iterator[Called]:
    for root, call in called:
        field = _without_children(root.field, root.name, children)
        yield root._replace(field=field), dataclasses.replace(call, selection=selection_of(field))
        if hints.verb_of(root.name) == "delete" and root.name.startswith("mutation."):
            continue  # It shows the lists as they were.
        recording, time, place = call.position
        own = (
            e for e in _nested_in(root.field, call.result, root.name) if is_child(e.field, e.holder, children)
        )
        for each, later in zip(own, count(place + 1), strict=False):
            inner = _without_children(each.field, each.field.name, children)
            child = root_of_child(inner, each.parent_id, children)
            outcome, position = Outcome(each.value), (recording, time, later)
            yield (
                child,
                Invoked(position, call.record, child.name, child.arguments, outcome, selection_of(inner)),
            )


def _without_children(field: Field, holder: str, children: Mapping[str, str]) -> Field:
    kept = (each for each in field.fields if not is_child(each, holder, children))
    return field._replace(
        fields=tuple(_without_children(e, _holder_below(holder, e), children) for e in kept)
    )


def naming_the_parent(call: Invoked, member: str) -> Invoked:
    """The call of a list, with the parent's id in each row."""
    at = "/nodes" if "nodes" in call.selection else ""
    rows = for_each_object(pointers.get(call.result, at), lambda row: {member: call.arguments[member]} | row)
    selection = pointers.put(call.selection, f"{at}/{member}", {})
    return dataclasses.replace(
        call, outcome=Outcome(pointers.put(call.result, at, rows)), selection=selection
    )
