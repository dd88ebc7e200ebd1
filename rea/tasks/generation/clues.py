"""Entities described by what they hold, so that an agent must look before it writes."""

from collections.abc import Iterator
from random import Random

from rea.model.state import Entity
from rea.tasks.generation.choices import Unfit
from rea.tasks.generation.naming import TITLES, folded
from rea.tasks.generation.stage import Stage
from rea.tasks.generation.wording import in_words, is_opaque, is_plain, literal
from rea.tasks.portable.patterns import overlaps
from rea.values import pointers
from rea.values.exact import Json
from rea.values.pointers import ABSENT
from rea.values.words import names_identity

_MOST_FOUND = 4


def describe(stage: Stage, type: str, random: Random) -> tuple[list[Entity], str]:
    """Some entities of one collection, and a phrase that fits exactly those."""
    names = stage.names
    if not names.entities[type]:
        raise Unfit
    one = random.choice(names.entities[type])
    others = [entity for entity in names.entities[type] if entity.collection == one.collection]
    place = names.place(type, one.collection)
    clues = list(_clues(stage, one))
    random.shuffle(clues)
    for at, name, value in clues if place is not None else ():
        values = [pointers.get(entity.fields, at) for entity in others]
        found = [entity for entity, held in zip(others, values, strict=True) if _holds(held, value)]
        # Unless the lists show the field for every one, an agent cannot know that it has found them all.
        if len(found) > min(_MOST_FOUND, len(others) - 1) or not all(
            names.sight.shows(e, at) for e in others
        ):
            continue
        noun = f"{names.noun[type]}{place}"
        if len(found) == 1 and (extreme := _extreme(value, values)):
            return found, f"the {noun} that has the {extreme} {name}"
        return found, f"{'the' if len(found) == 1 else 'every'} {noun} whose {_test(name, value, one, at)}"
    raise Unfit


def _clues(stage: Stage, entity: Entity) -> Iterator[tuple[str, str, Json]]:
    """Pointers, their names in words, and values. Of a list, each element is a clue."""
    title = stage.names.title_at(entity)
    for field, value in entity.fields.items():
        at, name = pointers.join([field]), in_words(field)
        if type(value) is dict:  # an embedded entity goes by its title
            inner = next((member for member in value if in_words(member) in TITLES), "")
            at, value = pointers.join([field, inner]), value.get(inner)
        elif names_identity(field) or overlaps(at, stage.ignored.get(entity.type, [])):
            continue
        for element in value if type(value) is list else [value]:
            is_scalar = type(element) in (str, int, float, bool) and "://" not in str(element)
            if is_scalar and at != title and is_plain(element) and not is_opaque(element):
                is_id_list = type(value) is list and type(element) is not str
                if not is_id_list and not _is_link(stage, entity, field, element):
                    yield at, name, element


def _is_link(stage: Stage, entity: Entity, field: str, value: Json) -> bool:
    links = stage.twin.model.links
    return type(value) is int and any((link.holder, link.field) == (entity.type, field) for link in links)


def _holds(held: Json, value: Json) -> bool:
    if type(held) is list:
        return any(_holds(element, value) for element in held)
    return held is not ABSENT and (
        folded(held) == folded(value) or (type(held) is not bool and held == value)
    )


def _extreme(value: Json, values: list[Json]) -> str:
    if len(values) < 3 or any(type(held) not in (int, float) for held in values):
        return ""
    return "highest" if value == max(values) else "lowest" if value == min(values) else ""


def _test(name: str, value: Json, entity: Entity, at: str) -> str:
    if type(pointers.get(entity.fields, at)) is list:
        return f"{name} include {literal(value)}"
    if type(value) is bool:
        return f'"{name}" flag is {literal(value)}'
    return f"{name} is {literal(value)}"
