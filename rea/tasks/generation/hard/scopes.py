"""The parts of a state that one list shows: a collection, or those of its rows that have one parent."""

from collections import Counter

from msgspec import Struct

from rea.engine.environment import Environment
from rea.model.state import RETIRED, Entity
from rea.model.views import View
from rea.values import exact, pointers


class Scope(Struct, frozen=True, order=True):
    type: str
    collection: str
    parent_at: str = ""  # for a type that is only listed by parent: where a row names its parent
    parent: str = ""

    def holds(self, row: Entity) -> bool:
        is_child = not self.parent_at or _parent_of(row, self.parent_at) == self.parent
        return row.collection == self.collection and is_child and RETIRED not in row.fields

    def rows(self, twin: Environment) -> list[Entity]:
        return list(filter(self.holds, twin.entities(self.type)))


def scopes_of(twin: Environment, type: str) -> list[Scope]:
    """The fullest first."""
    narrowings = [narrowing(view)[1] for view in list_views(twin, type)]
    at = narrowings[0] if narrowings and all(narrowings) else ""
    found = Counter(
        Scope(type, row.collection, at, _parent_of(row, at) if at else "") for row in twin.entities(type)
    )
    return [scope for scope, _ in found.most_common()]


def list_views(twin: Environment, type: str) -> list[View]:
    return [view for view in twin.model.views if view.type == type and view.shape == "list"]


def hiding_places(view: View) -> list[str]:
    """The fields by which a list leaves rows out, unless it is asked for them."""
    return [pointers.join(rule.field.path) for rule in view.query.selection.defaults] if view.query else []


def narrowing(view: View) -> tuple[str, str]:
    """The argument that names the parent whose rows are listed, and where a row names it; or two blanks."""
    if view.partition:
        return view.partition.argument, pointers.join([view.partition.field])
    return view.address.parents[-1] if view.address and view.address.parents else ("", "")


def _parent_of(row: Entity, at: str) -> str:
    value = pointers.get(row.fields, at)
    if type(value) is dict:  # an embedded copy
        value = value.get("id")
    return exact.spell(value) if type(value) in (str, int) else ""
