"""Where entities and lists stand in a response body."""

from collections.abc import Iterator, Sequence

from rea.learn.hints.envelopes import FIELD_NESTS, ITEM_WRAPPERS, LIST_NAMES
from rea.learn.hints.fields import ALTERNATE_KEYS
from rea.values import exact, pointers, words
from rea.values.exact import Json, JsonObject
from rea.values.words import IDENTITY_NAMES

_SMALL_ENVELOPE = 5


def is_key(value: Json) -> bool:
    return type(value) in (str, int)


def is_identity_like(name: str) -> bool:
    return name in IDENTITY_NAMES or name.lower() in ALTERNATE_KEYS or words.names_identity(name)


def is_entity(value: Json) -> bool:
    return type(value) is dict and any(is_key(value.get(name)) for name in IDENTITY_NAMES)


def is_envelope_word(name: str) -> bool:
    """Whether a member of this name says nothing of what it holds."""
    return name in LIST_NAMES or name in ITEM_WRAPPERS or name in FIELD_NESTS


def places(body: Json) -> Iterator[tuple[str, JsonObject]]:
    """The objects that could be a response's one entity: the root, a member, or an only element."""
    if type(body) is dict:
        yield "", body
        for name, member in body.items():
            if type(member) is dict:
                yield pointers.join([name]), member
    elif type(body) is list and len(body) == 1 and type(body[0]) is dict:
        yield "/0", body[0]


def member_names(body: Json) -> set[str]:
    """Those of all its `places`, so that a wrapper hides none."""
    return {name for _, found in places(body) for name in found}


def locate(body: Json, id_field: str, id: str | None = None) -> tuple[str, JsonObject] | None:
    """The entity with that identity, or with any when `id` is None."""
    for at, found in places(body):
        if is_key(found.get(id_field)) and id in (None, exact.spell(found[id_field])):
            return at, found
    return None


def prove_identity(reads: Sequence[tuple[Sequence[str], Json]]) -> tuple[str, str] | None:
    """The pointer and the field at which every response repeats the name that its request asked for."""
    common: list[tuple[str, str]] | None = None
    for asked, body in reads:
        found = repeats(asked, body)
        common = found if common is None else [place for place in common if place in found]
    return min(common, key=_likelihood) if common else None


def repeats(asked: Sequence[str], body: Json) -> list[tuple[str, str]]:
    # A member of an entity is another entity, such as its author, and never the one asked for.
    nested_counts = not (type(body) is dict and is_key(body.get("id")))
    return [
        (at, name)
        for at, found in places(body)
        if at == "" or nested_counts
        for name, value in found.items()
        if is_key(value) and str(value) in asked
    ]


def _likelihood(place: tuple[str, str]) -> tuple[bool, bool, int]:
    at, name = place
    rank = IDENTITY_NAMES.index(name) if name in IDENTITY_NAMES else len(IDENTITY_NAMES)
    return not is_identity_like(name), bool(at), rank


def list_pointer(body: Json, noun: str = "") -> str | None:
    """Where the body lists objects. An envelope that is itself an entity lists nothing."""
    if type(body) is list:
        return "" if _all_objects(body) else None
    if type(body) is not dict or is_entity(body):
        return None
    holders = [("", body), *((at, inner) for at, inner in places(body) if at and not is_entity(inner))]
    found = [
        (not items, at != "", not (name in LIST_NAMES or words.akin(name, noun)), at + pointers.join([name]))
        for at, holder in holders
        for name, items in holder.items()
        if type(items) is list and _all_objects(items)
        # Among many members, an empty array is more likely a field than the list.
        if items or name in LIST_NAMES or words.akin(name, noun) or len(holder) <= _SMALL_ENVELOPE
    ]
    return min(found, key=lambda place: (place[2], place[0], place[1]))[-1] if found else None


def _all_objects(items: list[Json]) -> bool:
    return all(type(item) is dict for item in items)


def infer_identity(lists: Sequence[list[JsonObject]], names: Sequence[str] = IDENTITY_NAMES) -> str | None:
    """The first identity name that every listed item carries, and no two items of one list share."""
    if any(lists):
        for name in names:
            if all(identifies(name, items) for items in lists):
                return name
    return None


def identifies(name: str, items: list[JsonObject]) -> bool:
    return len({str(item[name]) for item in items if is_key(item.get(name))}) == len(items)
