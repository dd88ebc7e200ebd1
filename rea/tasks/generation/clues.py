"""Entities described by what they hold, so that an agent must look before it writes."""

from collections.abc import Iterator
from itertools import islice
from random import Random

from rea.model.state import Entity
from rea.tasks.generation.choices import Unfit, one_of
from rea.tasks.generation.naming import TITLES, folded
from rea.tasks.generation.stage import Stage
from rea.tasks.generation.wording import as_noun, is_address, is_code, is_opaque, is_plain, is_secret
from rea.tasks.portable.patterns import overlaps
from rea.tasks.provenance import marked_places
from rea.values import exact, pointers
from rea.values.english import in_words, is_plural, literal
from rea.values.exact import Json
from rea.values.words import names_identity

_MOST_FOUND = 4


def describe(stage: Stage, type: str, random: Random) -> tuple[list[Entity], str]:
    """Some entities of one collection, and the instruction to find exactly those."""
    names = stage.names
    one = one_of(names.entities[type], random)
    others = names.members[type][one.collection]
    place = names.place(type, one.collection)
    if place is None:
        raise Unfit
    clues = list(_clues(stage, one))
    random.shuffle(clues)
    for at, value in clues:
        if not names.all_show(type, one.collection, at):
            continue  # An agent could not know that it had found them all.
        holders = (entity for entity in others if _holds(pointers.get(entity.fields, at), value))
        found = list(islice(holders, _MOST_FOUND + 1))
        if len(found) > min(_MOST_FOUND, len(others) - 1):
            continue
        values = [pointers.get(entity.fields, at) for entity in others]
        # Beside "paris", nobody could tell whether "Paris" means both.
        if sum(_resembles(held, value) for held in values) == len(found):
            name = in_words(pointers.split(at)[0])
            test = (len(found) == 1 and _extreme(name, value, values)) or _test(name, value, one, at)
            opening = f"{place.strip()}, find" if place else "find"
            return found, f"{opening} {'the' if len(found) == 1 else 'every'} {names.noun[type]} {test}"
    raise Unfit


def _clues(stage: Stage, entity: Entity) -> Iterator[tuple[str, Json]]:
    """Pointers and values. Of a list, each text is a clue."""
    marks = marked_places(stage.twin.model, entity.type)  # looking for them would change them
    passed_over = [stage.names.title_at(entity), *stage.ignored.get(entity.type, []), *marks]
    for field, value in entity.fields.items():
        at = pointers.join([field])
        if type(value) is dict:  # an embedded entity goes by its title
            inner = next((member for member in value if in_words(member) in TITLES), "")
            at, value = pointers.join([field, inner]), value.get(inner)
        elif _is_plumbing(stage, entity, field) or overlaps(at, filter(None, passed_over)):
            continue
        if type(value) is list:
            yield from ((at, element) for element in value if type(element) is str and _is_sayable(element))
        elif _is_sayable(value) and not (type(value) is int and _stands_for_something(stage, entity, field)):
            yield at, value


def _is_plumbing(stage: Stage, entity: Entity, field: str) -> bool:
    """An id, an address or a secret: nobody looks for a thing by those."""
    name = in_words(field)
    links = (link for link in stage.twin.model.links if (link.holder, link.field) == (entity.type, field))
    holds_ids = any(in_words(link.key) not in TITLES for link in links)
    return holds_ids or names_identity(field) or is_secret(name) or is_address(name)


def _is_sayable(value: Json) -> bool:
    is_scalar = type(value) in (str, int, float, bool)
    return is_scalar and is_plain(value) and not is_opaque(value) and "://" not in str(value)


def _stands_for_something(stage: Stage, entity: Entity, field: str) -> bool:
    is_link = any((link.holder, link.field) == (entity.type, field) for link in stage.twin.model.links)
    return is_link or is_code(in_words(field)) or in_words(field) in stage.names.noun.values()


def _holds(held: Json, value: Json) -> bool:
    return any(exact.same(element, value) for element in (held if type(held) is list else [held]))


def _resembles(held: Json, value: Json) -> bool:
    elements = held if type(held) is list else [held]
    return _holds(held, value) or folded(value) in map(folded, elements)


def _extreme(name: str, value: Json, values: list[Json]) -> str:
    if len(values) < 3 or any(type(held) not in (int, float) for held in values):
        return ""
    end = "highest" if value == max(values) else "lowest" if value == min(values) else ""
    return end and f"with the {end} {as_noun(name)}"


def _test(name: str, value: Json, entity: Entity, at: str) -> str:
    if type(pointers.get(entity.fields, at)) is list:
        return f"that has {literal(value)} in its {as_noun(name)}"
    if type(value) is bool:
        return f'whose "{name}" flag is {literal(value)}'
    noun = as_noun(name)
    is_many = is_plural(noun.split()[-1]) and noun.split()[0] not in ("num", "number", "total", "max", "min")
    return f"whose {noun} {'are' if is_many else 'is'} {literal(value)}"
