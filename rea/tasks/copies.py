"""The places where an entity only repeats what another one holds."""

from collections.abc import Iterable, Iterator

from rea.model.model import Model
from rea.model.plans import FieldRule
from rea.model.state import Link
from rea.rules.expression import Expression
from rea.rules.references import Related
from rea.rules.structures import Added, Each, Elements, Members, Merged, Removed, Table
from rea.values import pointers

_COPIES_OF_COPIES = 3  # a bound, since a type may embed its own kind


def embedded_by_rule(rule: FieldRule) -> Iterator[str]:
    """The members of embedded copies, but for the one that says whose copy it is."""
    for at, copy in _copies(rule.value, pointers.join([rule.field])):
        if copy.key in copy.members:
            yield from (at + pointers.join([name]) for name in copy.members if name != copy.key)


def embedded_by_link(link: Link) -> Iterator[str]:
    copy = pointers.join([link.field, "*"] if link.many else [link.field])
    return (copy + pointers.join([name]) for name in link.copied if link.member not in ("", name))


def listed_by_link(model: Model, link: Link) -> Iterator[str]:
    """In the target, the members of its holders' copies."""
    id_field = model.type[link.holder].id_field
    return (pointers.join([link.inverse, "*", name]) for name in link.inverse_members if name != id_field)


def spread(ignored: dict[str, set[str]], model: Model, rules: Iterable[tuple[str, str, FieldRule]]) -> None:
    """Ignore each copy of an ignored place. Each rule comes with its owner and its plan's pointer."""
    routes = []  # a type and a place in it, and where that is copied to
    for link in model.links:
        for at in (pointers.join([name]) for name in link.mirrors):
            routes.append((link.target, at, link.holder, at))
        for name, theirs in link.labels.items():
            routes.append((link.target, pointers.join([theirs]), link.holder, pointers.join([name])))
        for name in link.inverse_members:
            listed = pointers.join([link.inverse, "*", name])
            routes.append((link.holder, pointers.join([name]), link.target, listed))
    for owner, under, rule in rules:
        for at, copy in _copies(rule.value, under + pointers.join([rule.field])):
            routes += [(copy.type, copy.pointer, owner, at)] if copy.pointer else []
            members = (pointers.join([name]) for name in copy.members if name != copy.key)
            routes += [(copy.type, member, owner, at + member) for member in members]
    for _ in range(_COPIES_OF_COPIES):
        for type, source, owner, copy_at in routes:
            inside = [at for at in ignored.get(type, ()) if f"{at}/".startswith(f"{source}/")]
            ignored.setdefault(owner, set()).update(copy_at + at.removeprefix(source) for at in inside)


def _copies(expression: Expression, at: str) -> Iterator[tuple[str, Related]]:
    if isinstance(expression, Related):
        yield at, expression
    elif isinstance(expression, Members):
        for name, member in expression.members.items():
            yield from _copies(member, at + pointers.join([name]))
    elif isinstance(expression, Each):
        yield from _copies(expression.becomes, f"{at}/*")
    elif isinstance(expression, Elements):
        for element in expression.elements:
            yield from _copies(element, f"{at}/*")
    elif isinstance(expression, Table):
        for case in expression.cases.values():
            yield from _copies(case, at)
    elif isinstance(expression, Added | Removed):
        # The operand is a list of elements, or one of them.
        yield from _copies(expression.of, at if isinstance(expression.of, Each | Elements) else f"{at}/*")
    elif isinstance(expression, Merged):
        yield from _copies(expression.of, at)
