"""Between a result as a document selects it, and as the state holds it: without aliases or connections."""

from collections.abc import Callable, Mapping

from rea.styles.calls import Selection, for_each_object, through_marks
from rea.styles.graphql import connections
from rea.styles.graphql.documents import TYPENAME, Field
from rea.styles.graphql.roots import global_id, merged
from rea.values import basis, exact
from rea.values.basis import UNKNOWN
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT


def stored_name(field: Field) -> str:
    """With other arguments, a field is another member."""
    paging = connections.PAGING if connections.is_connection(field) else ()
    said = {
        name: value for name, value in field.arguments.items() if name not in paging and value is not None
    }
    name = field.name + (f"({exact.canonical(said).decode()[1:-1]})" if said else "")
    return name + "Count" if connections.only_counts(field) else name


def selection_of(field: Field) -> Selection:
    inner = connections.node_of(field) if connections.is_connection(field) else field
    found: Selection = {}
    for each in inner.fields:
        if each.name != TYPENAME:
            found[stored_name(each)] = found.get(stored_name(each), {}) | selection_of(each)
    return found


def stored(field: Field, value: Json) -> Json:
    """What an answer shows, under the fields' own names. A connection that shows only a part is left out."""

    def members(shown: JsonObject) -> JsonObject:
        found: JsonObject = {}
        for each in merged([each for each in field.fields if each.key in shown]):
            inner = shown[each.key]
            if type(inner) is not dict or not connections.is_connection(each):
                found[stored_name(each)] = stored(each, inner)
            elif connections.only_counts(each):
                found[stored_name(each)] = connections.page_in(each, inner).total
            elif (page := connections.page_in(each, inner)).is_whole(each.arguments):
                found[stored_name(each)] = stored(connections.node_of(each), page.rows)
        return found

    return for_each_object(value, members) if field.fields else value


class Projection:
    """Selects from a marked result. A member that it lacks is unknown."""

    def __init__(
        self,
        by_path: Mapping[str, str],
        by_field: Mapping[str, str],
        child: Callable[[Field, str, JsonObject], Json],
        spend: Callable[[int], None],
    ) -> None:
        """`child` answers a field that is an operation of its own, and gives `ABSENT` for any other."""
        self._by_path, self._by_field, self._child = by_path, by_field, child
        self._concrete = {*by_path.values(), *by_field.values()}
        self._spend = spend

    def select(self, field: Field, value: Json, path: str = "") -> Json:
        if not field.fields:
            return value
        return for_each_object(value, lambda held: self._members(field, held, path))

    def _members(self, field: Field, held: JsonObject, path: str) -> JsonObject:
        self._spend(len(field.fields))
        id = global_id(basis.bare(held.get("id")))
        typename = held.get(TYPENAME) or self._by_path.get(path) or self._by_field.get(field.name)
        typename = typename or (basis.assumed(id[0]) if id else UNKNOWN)
        known = basis.bare(typename)
        present = {c for each in field.fields if stored_name(each) in held for c in each.conditions}

        def applies(condition: str) -> bool:
            """With no schema to say what an interface covers, its fields tell."""
            if condition == known or (known is not UNKNOWN and condition in self._concrete):
                return bool(condition == known)
            return condition in present

        chosen = [each for each in field.fields if all(map(applies, each.conditions))]
        if known is UNKNOWN and not any(each.conditions for each in chosen):
            # Some fragment may well apply, to members that are unknown.
            chosen = chosen if present or len(chosen) > 1 else list(field.fields)
        return {
            each.key: typename if each.name == TYPENAME else self._member(each, held, path)
            for each in merged(chosen)
        }

    def _member(self, field: Field, held: JsonObject, path: str) -> Json:
        if field.fields and (listed := self._child(field, path, held)) is not ABSENT:
            return listed
        value, path = held.get(stored_name(field), UNKNOWN), f"{path}/{field.name}"
        if not connections.is_connection(field):
            return self.select(field, value, path)
        if connections.only_counts(field) and value is UNKNOWN:
            value = held.get(stored_name(field).removesuffix("Count"), UNKNOWN)
        return through_marks(
            value, lambda rows: self.connection(field, connections.nested(field, rows), path)
        )

    def connection(self, field: Field, held: Json, path: str) -> Json:
        """`held` is a whole connection, whose rows stand at `path`."""

        def member(each: Field, value: Json) -> Json:
            if each.name in ("node", "nodes"):
                return self.select(each, value, path)
            return for_each_object(value, lambda inner: members(each, inner)) if each.fields else value

        def members(parent: Field, inner: JsonObject) -> JsonObject:
            self._spend(len(parent.fields))
            place = f"{path}#{'' if parent is field else parent.name}"
            inner = {TYPENAME: self._by_path.get(place, UNKNOWN)} | inner
            fields = [each for each in parent.fields if each.name in inner or not each.conditions]
            return {each.key: member(each, inner.get(each.name, UNKNOWN)) for each in merged(fields)}

        return for_each_object(held, lambda inner: members(field, inner))
