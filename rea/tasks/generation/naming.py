"""Calling entities what a person would call them: `the label "bug" in the project "Shop"`."""

from collections import Counter
from functools import cached_property

from rea.engine.environment import Environment
from rea.model.state import Entity
from rea.tasks.generation.sight import Sight, path_values
from rea.tasks.generation.wording import in_words, is_opaque, is_plain, literal
from rea.values import exact, paths, pointers
from rea.values.exact import Json
from rea.values.words import singular

# In the order in which people would use them.
TITLES = ("title", "subject", "label", "name", "display name", "username", "login", "summary", "headline")
PROSE = (
    "description",
    "note",
    "notes",
    "comment",
    "comments",
    "body",
    "content",
    "text",
    "message",
    "excerpt",
)
_LONGEST_TITLE = 80


class Names:
    def __init__(self, twin: Environment) -> None:
        self._model = twin.model
        self.sight = Sight(twin)
        self.entities: dict[str, list[Entity]] = {type: [] for type in twin.model.type}
        for entity in twin.model.entities:
            self.entities[entity.type].append(entity)
        self._counts: dict[tuple[str, str], Counter[str]] = {}

    @cached_property
    def noun(self) -> dict[str, str]:
        """By type, what one of its entities is called: the last plural among its routes' words."""
        found = {}
        for type in self._model.type:
            reads = (
                self._model.tool[v.tool] for v in self._model.views if v.type == type and v.shape == "item"
            )
            routes = [_literals(path) for path in (type, *(tool.path_template for tool in reads))]
            plurals = [name for route in routes for name in reversed(route) if singular(name) != name]
            before_id = [route[-1] for route in routes[1:] if route]
            name = next(iter([*plurals, *before_id, *routes[0][-1:], "item"]))
            found[type] = singular(in_words(name))
        return found

    def of(self, entity: Entity, *, within: str = "") -> str | None:
        """A phrase that fits this entity alone; `None` if there is no fair one.

        The place is left out as far as it is that of the collection `within`.
        """
        called = self.called(entity)
        place = "" if _is_beside(entity, within) else self.place(entity.type, entity.collection)
        return None if called is None or place is None else f"the {self.noun[entity.type]} {called}{place}"

    def called(self, entity: Entity) -> str | None:
        if at := self.title_at(entity):
            title = literal(pointers.get(entity.fields, at))
            field = in_words(pointers.split(at)[0])
            return f"with the {field} {title}" if field in PROSE else title
        id = entity.fields[self._model.type[entity.type].id_field]
        if not is_plain(id) or is_opaque(id):
            return None
        return literal(id) if type(id) is str and id.isalpha() else f"with the ID {literal(id)}"

    def title_at(self, entity: Entity) -> str:
        """The pointer to text that tells the entity from the others in its collection."""
        own_id = pointers.join([self._model.type[entity.type].id_field])
        candidates = []
        for at, value in pointers.leaves(entity.fields):
            field, *inside = map(in_words, pointers.split(at))
            if field in TITLES + PROSE and len(inside) <= 1 and type(value) is str:
                candidates.append(((TITLES + PROSE).index(field), at, value))
        for _, at, value in sorted(candidates):
            is_fit = is_plain(value) and len(value) <= _LONGEST_TITLE and not is_opaque(value)
            if is_fit and self._is_alone(entity, at) and (at == own_id or self.sight.shows(entity, at)):
                return at
        return ""

    def _is_alone(self, entity: Entity, at: str) -> bool:
        if (entity.collection, at) not in self._counts:
            others = (e for e in self.entities[entity.type] if e.collection == entity.collection)
            self._counts[entity.collection, at] = Counter(folded(pointers.get(e.fields, at)) for e in others)
        return self._counts[entity.collection, at][folded(pointers.get(entity.fields, at))] == 1

    def place(self, type: str, collection: str) -> str | None:
        """` in the project "Shop"` for a collection under an entity, and nothing for one at the top."""
        values = path_values(type, collection)
        if not values:
            return ""
        if parent := self.parent(type, collection):
            phrase = self.of(parent)
            return phrase and f" in {phrase}"
        if not all(map(is_plain, values)):
            return None
        nouns = (in_words(name.removesuffix("_id")) for name in paths.parameters(type))
        return "".join(
            f" in the {noun} {literal(v)}" for noun, v in reversed([*zip(nouns, values, strict=True)])
        )

    def parent_type(self, type: str) -> str | None:
        outline = paths.outline(type)
        above = outline[: max((index for index, step in enumerate(outline) if step == "{}"), default=0)]
        return next((other for other in self.entities if above and paths.outline(other) == above), None)

    def parent(self, type: str, collection: str) -> Entity | None:
        *above, name = path_values(type, collection)
        parent_type = self.parent_type(type)
        near = [
            e for e in self.entities.get(parent_type or "", ()) if path_values(e.type, e.collection) == above
        ]
        keys = [link.key for link in self._model.links if (link.holder, link.field) == (type, "")]
        by_key = (e for e in near for key in keys if key in e.fields and exact.spell(e.fields[key]) == name)
        return next((entity for entity in near if entity.id == name), None) or next(by_key, None)


def folded(value: Json) -> str:
    """Equal for values that a reader might take for one another."""
    return value.casefold().strip() if type(value) is str else repr(value)


def _literals(path: str) -> list[str]:
    return [step for step in paths.outline(path) if step[:1].isalpha() and len(step) > 2]


def _is_beside(entity: Entity, collection: str) -> bool:
    shared = paths.split(entity.collection)[:-1]
    return bool(collection) and paths.split(collection)[: len(shared)] == shared
