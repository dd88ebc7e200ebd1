"""Bodies that arrange entities in a way of their own. Rules are learned and run on the plain arrangement."""

from collections.abc import Callable

from msgspec import Struct

from rea.values import exact, pointers
from rea.values.exact import Json, JsonObject


class Layout(Struct, frozen=True, omit_defaults=True):
    pointer: str  # of an entity, or of a list of them
    keyed_by: str = ""  # the list is an object, with each entity under the value of this field
    nest: str = ""  # the member that holds an entity's fields, such as `attributes`
    outer: tuple[str, ...] = ()  # the fields that stand beside the nest

    def plain(self, body: Json) -> Json:
        found = pointers.get(body, self.pointer)
        if self.keyed_by and type(found) is dict:
            return pointers.put(body, self.pointer, list(found.values()))
        return self._with_each(body, self._unnested)

    def arranged(self, body: Json) -> Json:
        found = pointers.get(body, self.pointer)
        if self.keyed_by and type(found) is list:
            return pointers.put(
                body, self.pointer, {exact.spell(one.get(self.keyed_by)): one for one in found}
            )
        return self._with_each(body, self.nested)

    def nested(self, fields: JsonObject) -> JsonObject:
        inner = {name: value for name, value in fields.items() if name not in self.outer}
        outer = {name: value for name, value in fields.items() if name in self.outer}
        return outer | {self.nest: inner} if inner else outer

    def _unnested(self, entity: JsonObject) -> JsonObject:
        inner = entity.get(self.nest)
        if type(inner) is not dict:
            return entity
        return {name: value for name, value in entity.items() if name != self.nest} | inner

    def _with_each(self, body: Json, change: Callable[[JsonObject], JsonObject]) -> Json:
        found = pointers.get(body, self.pointer) if self.nest else None
        if type(found) is list:
            return pointers.put(body, self.pointer, [change(e) if type(e) is dict else e for e in found])
        return pointers.put(body, self.pointer, change(found)) if type(found) is dict else body


PLAIN = Layout("")
