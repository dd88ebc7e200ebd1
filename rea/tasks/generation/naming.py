"""Calling entities what a person would call them: `the label "bug" in the project "Shop"`."""

from collections import Counter
from functools import cached_property
from itertools import chain

from rea.engine.environment import Environment
from rea.model.nouns import Nouns
from rea.model.state import Entity
from rea.tasks.generation.sight import Sight, path_values
from rea.tasks.generation.wording import is_opaque, is_plain
from rea.tasks.portable.patterns import overlaps
from rea.values import exact, paths, pointers
from rea.values.english import in_words, literal
from rea.values.exact import Json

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
PEOPLE = ("user", "person", "customer", "member")
_LONGEST_TITLE = 80


class Names:
    def __init__(self, twin: Environment) -> None:
        self._model, self._twin = twin.model, twin
        nouns = Nouns(twin.model)
        self.noun, self.container = nouns.noun, nouns.container
        self.entities: dict[str, list[Entity]] = {type: list(twin.entities(type)) for type in twin.model.type}
        self._unknown: dict[str, set[str]] = {}  # by collection, in any of its entities
        self.members: dict[str, dict[str, list[Entity]]] = {
            type: {} for type in self.entities
        }  # by collection
        for entity in chain.from_iterable(self.entities.values()):
            self.members[entity.type].setdefault(entity.collection, []).append(entity)
            self._unknown.setdefault(entity.collection, set()).update(entity.unknown)
        self._counts: dict[str, Counter[str]] = {}
        self._all_shown: dict[tuple[str, str, str], bool] = {}

    @cached_property
    def sight(self) -> Sight:
        return Sight(self._twin)

    def of(self, entity: Entity, *, within: str = "") -> str | None:
        """A phrase that fits this entity alone; `None` if there is no fair one.

        The place is left out as far as it is that of the collection `within`.
        """
        called = self.called(entity)
        place = "" if _is_beside(entity, within) else self.place(entity.type, entity.collection)
        return None if called is None or place is None else f"the {self.noun[entity.type]} {called}{place}"

    def called(self, entity: Entity) -> str | None:
        id_field = self._model.type[entity.type].id_field
        at, id = self.title_at(entity), entity.fields[id_field]
        field = in_words(pointers.split(at)[0]) if at else ""
        is_sayable = is_plain(id) and not is_opaque(id)
        if field in TITLES:
            return literal(pointers.get(entity.fields, at))
        if is_sayable and type(id) is str and not any(map(str.isdigit, id)):
            return (
                literal(id) if self._is_alone(entity, id) else f"with the {in_words(id_field)} {literal(id)}"
            )
        if at:
            return f"with the {field} {literal(pointers.get(entity.fields, at))}"
        return f"with the {in_words(id_field)} {literal(id)}" if is_sayable else None

    def title_at(self, entity: Entity) -> str:
        """The pointer to text that tells the entity from the others in its collection."""
        own_id = pointers.join([self._model.type[entity.type].id_field])
        for at, text in _texts(entity):
            is_fit = is_plain(text) and len(text) <= _LONGEST_TITLE and not is_opaque(text)
            is_fit = is_fit and not overlaps(
                at, self._unknown.get(entity.collection, ())
            )  # or another may have it
            if is_fit and self._is_alone(entity, text) and (at == own_id or self.sight.shows(entity, at)):
                return at
        return ""

    def all_show(self, type: str, collection: str, at: str) -> bool:
        """Whether the lists show the value at the pointer for every entity of the collection."""
        if (type, collection, at) not in self._all_shown:
            members = self.members[type][collection]
            self._all_shown[type, collection, at] = all(self.sight.shows(entity, at) for entity in members)
        return self._all_shown[type, collection, at]

    def _is_alone(self, entity: Entity, text: str) -> bool:
        """Whether no other entity goes by the text, in whichever field."""
        if entity.collection not in self._counts:
            self._counts[entity.collection] = Counter(
                spelled
                for other in self.members[entity.type].get(entity.collection, ())
                for spelled in {other.id.casefold(), *(text.casefold() for _, text in _texts(other))}
            )
        return self._counts[entity.collection][text.casefold()] == 1

    def place(self, type: str, collection: str) -> str | None:
        """` in the project "Shop"` for a collection under an entity, and nothing for one that is alone."""
        values, container = path_values(type, collection), self.container[type]
        if parent := self.parent(type, collection):
            phrase = self.of(parent)
            return phrase and self.under(type, parent.type, phrase)
        if not all(map(is_plain, values)):
            return None
        nouns = (in_words(name.removesuffix("_id")) for name in paths.parameters(type))
        return container + "".join(
            f" in the {noun} {literal(v)}" for noun, v in reversed([*zip(nouns, values, strict=True)])
        )

    def under(self, type: str, parent_type: str, parent: str) -> str:
        """The place of a collection, given the phrase for the entity that it is under."""
        container = "" if self.container[type] in parent else self.container[type]
        return f"{container} {'for' if self.noun[parent_type] in PEOPLE else 'in'} {parent}"

    @cached_property
    def parent_of(self) -> dict[str, tuple[str, str]]:
        """By type, the type that its last path parameter names, and the field by which it does."""
        found = {}
        for type in filter(paths.parameters, self._model.type):
            outline = paths.outline(type)
            depth = max(index for index, step in enumerate(outline) if step == "{}")
            for other, held in self._model.type.items():
                if paths.outline(other) == outline[:depth]:
                    found[type] = other, held.id_field
            for link in self._model.links:
                if (link.holder, link.field) == (type, "") and (
                    link.depth or len(paths.split(link.target))
                ) == depth:
                    found[type] = link.target, link.key
        return found

    def collection_under(self, type: str, parent: Entity, key: str = "") -> str | None:
        """The path of the parent's collection of the type. `key` is spelled in place of the parent's own."""
        field = self.parent_of[type][1]
        above = [paths.encode(value) for value in path_values(parent.type, parent.collection)]
        if len(above) + 1 != len(paths.parameters(type)) or field not in parent.fields:
            return None
        return paths.fill(type, [*above, key or paths.encode(exact.spell(parent.fields[field]))])

    def parent(self, type: str, collection: str) -> Entity | None:
        if type not in self.parent_of:
            return None
        (parent_type, key), values = self.parent_of[type], path_values(type, collection)
        for entity in self.entities[parent_type]:
            is_named = values[-1] in (entity.id, exact.spell(entity.fields.get(key)))
            if is_named and paths.related(path_values(entity.type, entity.collection), values[:-1]):
                return entity
        return None


def _texts(entity: Entity) -> list[tuple[str, str]]:
    """The pointer and value of each text that could name the entity, the likeliest first."""
    found = []
    for field, value in entity.fields.items():
        if (name := in_words(field)) in TITLES + PROSE:
            inside = value.items() if type(value) is dict else ()
            for steps, text in [([field], value), *(([field, member], held) for member, held in inside)]:
                if type(text) is str:
                    found.append(((TITLES + PROSE).index(name), pointers.join(steps), text))
    return [(at, text) for _, at, text in sorted(found)]


def folded(value: Json) -> str:
    """Equal for values that a reader might take for one another."""
    return value.casefold().strip() if type(value) is str else repr(value)


def _is_beside(entity: Entity, collection: str) -> bool:
    shared = paths.split(entity.collection)[:-1]
    return bool(collection) and paths.split(collection)[: len(shared)] == shared
