"""Bodies that arrange entities in a way of their own. Rules are learned and run on the plain arrangement."""

import re
from collections.abc import Callable

from msgspec import Struct

from rea.rules import relationships
from rea.values import basis, exact, paths, pointers
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT

LINKED_ID = "id"  # the field that holds what an entity shows only at the end of its link


class Part(Struct, frozen=True, omit_defaults=True):
    """A nested object of which a tool shows less than the state holds."""

    pointer: str  # into the plain body, with `*` for every row; of the object, or of an array of them
    lacks: tuple[str, ...] = ()  # pointers into the object
    only: str = ""  # or the one member that stands for the whole object, as an id does

    def cut(self, body: Json) -> Json:
        return basis.change(body, self.pointer, self._shown)

    def _shown(self, value: Json) -> Json:
        if type(value) is basis.Assumed:
            return basis.assumed(self._shown(value.value))
        if type(value) is list:
            return list(map(self._shown, value))
        if self.only and type(value) is dict:
            return value.get(self.only, basis.UNKNOWN)
        for at in self.lacks:
            value = basis.change(value, at, lambda _: ABSENT)
        return value


class Layout(Struct, frozen=True, omit_defaults=True):
    pointer: str  # of an entity, or of a list of them
    keyed_by: str = ""  # the list is an object, with each entity under the value of this field
    nests: dict[str, tuple[str, ...]] = {}  # members such as `attributes`, with the fields that each holds
    outer: tuple[str, ...] = ()  # the fields beside the nests; any that is in neither goes in the largest
    keeps_empty: bool = False  # a nest is there even with nothing in it
    patch_operations: tuple[str, ...] = ()  # the body is a JSON Patch that sets fields by these
    key_only: bool = False  # with `keyed_by`: the entity does not repeat its key
    single: bool = False  # the one entity stands in an array
    inside: str = ""  # it, or that array, stands in an object of its own, under this name
    id_link: str = ""  # a pointer into each entity, to the link that ends in its id
    relations: dict[str, str] = {}  # fields that stand among JSON:API's `relationships`, with their types
    parts: tuple[Part, ...] = ()  # of an answer only; `plain` cannot bring back what they leave out

    def plain(self, body: Json) -> Json:
        if self.patch_operations:
            return {step["path"][1:]: step["value"] for step in body} if self.fits(body) else body
        found = pointers.get(body, self.pointer)
        if self.keyed_by and type(found) is dict:
            rows = (
                {self.keyed_by: k} | e if self.key_only and type(e) is dict else e for k, e in found.items()
            )
            return pointers.put(body, self.pointer, list(rows))
        if self.inside and type(found) is dict and found.keys() == {self.inside}:
            body = pointers.put(body, self.pointer, found := found[self.inside])
        if self.single and type(found) is list and len(found) == 1:
            body = pointers.put(body, self.pointer, found[0])
        return self._with_each(body, self._plain_entity)

    def fits(self, body: Json) -> bool:
        """Whether the body is arranged in this way, so that making it plain loses nothing."""
        if not self.patch_operations:
            return exact.same(self.arranged(self.plain(body)), body)
        return type(body) is list and all(
            type(step) is dict
            and step.keys() == {"op", "path", "value"}
            and step["op"] in self.patch_operations
            and re.fullmatch("/[^/~]+", exact.spell(step["path"]))
            for step in body
        )

    def in_words(self) -> str:
        if self.patch_operations:
            return f"a JSON Patch whose steps {' or '.join(self.patch_operations)} whole fields"
        single = [f"an array of one object at {self.pointer}"] if self.single else []
        return "; ".join([*single, *(f"{', '.join(names)} inside `{n}`" for n, names in self.nests.items())])

    def arranged(self, body: Json) -> Json:
        if self.patch_operations:
            return [{"op": self.patch_operations[0], "path": f"/{n}", "value": v} for n, v in body.items()]
        for part in self.parts:
            body = part.cut(body)
        found = pointers.get(body, self.pointer)
        if self.keyed_by and type(found) is list:
            keyed = {exact.spell(basis.bare(entity.get(self.keyed_by))): entity for entity in found}
            if self.key_only:
                keyed = {
                    key: pointers.put(e, pointers.join([self.keyed_by]), ABSENT) for key, e in keyed.items()
                }
            return pointers.put(body, self.pointer, keyed)
        body = self._with_each(body, self._arranged_entity)
        if self.single and type(found) is dict:
            body = pointers.put(body, self.pointer, [pointers.get(body, self.pointer)])
        if self.inside and type(found) is dict:
            return pointers.put(body, self.pointer, {self.inside: pointers.get(body, self.pointer)})
        return body

    def nested(self, fields: JsonObject) -> JsonObject:
        if not self.nests:
            return fields
        homes = {name: nest for nest, names in self.nests.items() for name in names}
        largest = min(self.nests, key=lambda nest: (-len(self.nests[nest]), nest))
        inner: dict[str, JsonObject] = {nest: {} for nest in self.nests if self.keeps_empty}
        for name, value in fields.items():
            if name not in self.outer:
                inner.setdefault(homes.get(name, largest), {})[name] = value
        return inner | {name: value for name, value in fields.items() if name in self.outer}

    def _arranged_entity(self, fields: JsonObject) -> JsonObject:
        fields = relationships.gathered(fields, self.relations)
        return self.nested(pointers.put(fields, f"/{LINKED_ID}", ABSENT) if self.id_link else fields)

    def _plain_entity(self, entity: JsonObject) -> JsonObject:
        fields: JsonObject = {}
        for name, value in entity.items():
            fields |= value if name in self.nests and type(value) is dict else {name: value}
        if self.id_link and type(link := pointers.get(entity, self.id_link)) is str:
            fields[LINKED_ID] = paths.decode(paths.stem(link.rstrip("/").rpartition("/")[2]))
        return relationships.spread(fields, self.relations)

    def _with_each(self, body: Json, change: Callable[[JsonObject], JsonObject]) -> Json:
        found = pointers.get(body, self.pointer) if self.nests or self.id_link else None
        if type(found) is list:
            return pointers.put(body, self.pointer, [change(e) if type(e) is dict else e for e in found])
        return pointers.put(body, self.pointer, change(found)) if type(found) is dict else body


PLAIN = Layout("")
