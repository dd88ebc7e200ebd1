"""The names that answers show, which may then stand in a path."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from rea.learn.hints.fields import ADDRESS_WORDS, LOGIN_WORDS
from rea.learn.recordings import shapes
from rea.values import paths, pointers, words
from rea.values.exact import Json, JsonObject

_MOST_ROWS = 200  # of one list, where its own collection's paths are not in question
_DEEPEST = 5
_LONGEST_NAME = 100


def rows_of(body: Json) -> list[JsonObject] | None:
    """What the body lists, each row out of any wrapper of its own."""
    at = shapes.list_pointer(body)
    if at is None:
        return None
    rows = pointers.get(body, at)
    inner = [next(iter(row.values())) for row in rows if len(row) == 1]
    return inner if len(inner) == len(rows) and all(type(row) is dict for row in inner) else rows


def _entities_in(body: Json) -> list[JsonObject]:
    rows = rows_of(body)
    return [found for _, found in shapes.places(body)] if rows is None else rows


def names_listed(body: Json) -> Iterator[str]:
    """The identities and names of the entities in a collection's answer, or the texts that it lists."""
    for _, holder in [("", {"": body}), *shapes.places(body)] if not shapes.is_entity(body) else ():
        yield from (
            item for names in holder.values() if type(names) is list for item in names if type(item) is str
        )
    for row in _entities_in(body):
        yield from (str(v) for name, v in row.items() if shapes.is_key(v) and shapes.is_identity_like(name))


def distinct_texts(body: Json) -> Iterator[str]:
    """The values of each member in which every listed row has a text of its own."""
    rows = [row | _nested_fields(row) for row in rows_of(body) or ()]
    for name in rows[0] if len(rows) > 1 else ():
        if type(rows[0][name]) is str and shapes.identifies(name, rows):
            yield from (str(row[name]) for row in rows)


def _nested_fields(row: JsonObject) -> JsonObject:
    nests = (member for member in row.values() if type(member) is dict and "id" not in member)
    return {name: value for nest in nests for name, value in nest.items() if name not in row}


class ShownNames:
    """Every short text in the answers, with the member that holds it and the name of what that is in."""

    def __init__(self, answers: Sequence[tuple[Sequence[str], Json]]) -> None:
        """Each answer comes with the segments of its path."""
        self._answers = answers

    @cached_property
    def _texts_at(self) -> dict[tuple[str, str], set[str]]:
        found: dict[tuple[str, str], set[str]] = {}
        for path, body in {id(body): (path, body) for path, body in self._answers}.values():
            for text, member, holder in _texts(body, "", paths.stem(path[-1]) if path else "", _DEEPEST):
                found.setdefault((member, holder), set()).add(text)
        return found

    @cached_property
    def _places(self) -> dict[str, set[tuple[str, str]]]:
        """Of the texts that stand in some path."""
        wanted = {paths.decode(paths.stem(segment)) for path, _ in self._answers for segment in path}
        found: dict[str, set[tuple[str, str]]] = {}
        for place, texts in self._texts_at.items():
            for text in texts & wanted:
                found.setdefault(text, set()).add(place)
        return found

    def is_text(self, value: str) -> bool:
        return value in self._places

    def names_one_of_several(self, value: str, noun: str) -> bool:
        """Whether it and another are shown as such things' names: as a `shop`, or as a shop's `slug`."""
        thing = words.nouns(noun)
        return bool(thing) and any(
            words.nouns(member) == thing or (shapes.is_identity_like(member) and words.nouns(holder) == thing)
            for member, holder in self._places.get(value, ())
            if len(self._texts_at[member, holder]) > 1
        )

    def is_address(self, value: str) -> bool:
        """Whether it is shown in a member that is made for paths, such as a `slug`."""
        return self._stands_in(value, ADDRESS_WORDS)

    def is_handle(self, value: str) -> bool:
        return self._stands_in(value, ADDRESS_WORDS | LOGIN_WORDS)

    def _stands_in(self, value: str, names: frozenset[str]) -> bool:
        return any(words.squash(member).endswith(tuple(names)) for member, _ in self._places.get(value, ()))


def _texts(value: Json, member: str, holder: str, depth: int) -> Iterator[tuple[str, str, str]]:
    if type(value) is str and len(value) <= _LONGEST_NAME:
        yield value, member, holder
    elif type(value) is list and depth:
        for element in value[:_MOST_ROWS]:
            yield from _texts(element, member, holder, depth - 1)
    elif type(value) is dict and depth:
        around = holder if not member or shapes.is_envelope_word(member) else member
        for name, held in value.items():
            yield from _texts(held, name, around, depth - 1)
