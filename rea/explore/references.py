"""Members that name other entities."""

from collections.abc import Sequence

from rea.explore.answers import usual_key
from rea.explore.reader import Item, Reader
from rea.explore.routes import SLOT, noun, prefixes
from rea.learn.hints.fields import names_a_person, names_its_own_kind
from rea.values import paths, pointers
from rea.values.exact import Json
from rea.values.words import names_identity, nouns, singular, words


def collections_named(reader: Reader, name: str, value: Json, own: str) -> list[str]:
    """The templates of the lists that a member such as `project_id` or `labels` may name an entity of.

    `own` is that of the entity which has the member.
    """
    sample = value[0] if type(value) is list and value else value
    if type(sample) is dict and len(sample) == 1:
        [sample] = sample.values()
    if type(sample) not in (str, int) and value != []:
        return []
    if type(sample) is str and sample in reader.routes.named:
        return [reader.routes.named[sample]]
    said = [singular(word) for word in words(name) if singular(word) in nouns(name)]
    templates = [each for each in reader.routes.keys if each not in reader.routes.collections]
    whole = [each for each in templates if noun(each) == "".join(said)]  # `product_class`: `/productclasses`
    if found := whole or [each for each in templates if [noun(each)] == said[-1:]]:
        # `external_order_id: "A-17"` names none of the orders, if those have numbers.
        is_a_code = words(name)[-1] == "id" and type(sample) is str and not sample.isdecimal()
        return [each for each in found if not (is_a_code and _is_foreign(reader, sample, each, own))]
    is_an_id = type(sample) is int or names_identity(name)
    if is_an_id and own and names_its_own_kind(name):
        return [own]
    return [each for each in templates if is_an_id and names_a_person(name, noun(each))]


def naming(reader: Reader, items: Sequence[Item], recorded: Json) -> Json:
    """A reference to the entities, in the form of a recorded one. Only a list takes more than the first."""
    sample = next((value for _, value in pointers.leaves([recorded])), None)
    member = _held_under(reader, sample, reader.routes.template(items[0].collection))
    named = [_name_of(item, sample, member) for item in items]
    if type(recorded) is list:
        is_wrapped = recorded and type(recorded[0]) is dict
        return [dict.fromkeys(recorded[0], each) if is_wrapped else each for each in named]
    return dict.fromkeys(recorded, named[0]) if type(recorded) is dict else named[0]


def beside(reader: Reader, collection: str, near: str) -> str | None:
    """The collection of this template that has the same parent as another path."""
    above, slot, below = collection.rpartition("/" + SLOT)
    parents = (
        before for before, _ in prefixes(near + "/x") if reader.routes.template(before) == above + slot
    )
    return next((parent + below for parent in parents), None) if slot else None


def _is_foreign(reader: Reader, code: Json, collection: str, own: str) -> bool:
    """Another numbered collection may take its entities' slugs too."""
    items = reader.items_of(collection)
    is_a_slug = collection != own and any(code in item.fields.values() for item in items)
    return bool(items) and all(item.identity.isdecimal() for item in items) and not is_a_slug


def _held_under(reader: Reader, value: Json, collection: str) -> str | None:
    """The member by which a recorded reference named its entity."""
    rows = [item.fields for item in reader.items_of(collection)]
    keys = (
        key
        for row in rows
        for key in (usual_key(row), "name", "slug", "title", "url")
        if row.get(key) == value
    )
    return next(keys, None) if value is not None else None


def _name_of(item: Item, like: Json, member: str | None) -> Json:
    if member in item.fields:
        return item.fields[member]
    if type(like) is int and type(item.fields.get("id")) is int:
        return item.fields["id"]
    identity = paths.decode(item.identity)
    return int(identity) if identity.isdecimal() and type(like) is not str else identity
