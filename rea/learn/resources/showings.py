"""Where answers show the entities of one type: its reads, and the answers of writes to it."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from rea.learn.recordings import shapes
from rea.learn.recordings.timeline import Event, Timeline
from rea.learn.resources.aliases import shared_parameters, type_noun
from rea.learn.resources.sources import Source, Sources
from rea.values import basis, paths, pointers, words
from rea.values.exact import JsonObject

_OWN_SHARE = 0.75


class Showing(NamedTuple):
    event: Event
    pointer: str  # of the entity in the answer
    place: str  # the same, with `*` for the row of a list
    id: str
    fields: JsonObject
    collection: tuple[str, ...] | None  # the values in its path, where the call names them all

    @property
    def tool(self) -> str:
        return self.event.request.tool.name

    def may_be_of(self, other: "Showing") -> bool:
        """Whether the two may show one entity. Ids can recur from one collection to the next."""
        sides = {self.collection, other.collection} - {None}
        return self.id == other.id and len(sides) < 2


def showings(type: str, sources: Sources, timeline: Timeline) -> list[Showing]:
    """In time order. A call whose arguments restyle its entities shows none."""
    id_field = sources.types[type].id_field
    found = [one for source in sources.of_type(type) for one in _in_reads(source, id_field)]
    members = {name for one in found for name in one.fields}
    for tool in timeline.tools:
        if tool.changes_state and type_noun(type) in map(words.singular, paths.outline(tool.path_template)):
            answers = [
                one for e in timeline.of_tool[tool.name] for one in _in_write(e, type, id_field, members)
            ]
            usual = Counter(one.place for one in answers).most_common(1)
            found += [one for one in answers if one.place == usual[0][0]]
    return sorted(found, key=lambda one: one.event.index)


def _in_reads(source: Source, id_field: str) -> Iterator[Showing]:
    for read in (read for read in source.reads if not source.restyled_by(read)):
        found, collection = pointers.get(read.json, source.pointer), _collection(source.type, read)
        if source.shape == "item" and type(found) is dict:
            id = read.request.values[-1] if source.id_from_path else str(found.get(id_field))
            yield Showing(read, source.pointer, source.pointer, id, found, collection)
        elif type(found) is list:
            place = f"{source.pointer}/{basis.EVERY}"
            for index, row in enumerate(found):
                yield Showing(
                    read, f"{source.pointer}/{index}", place, str(row.get(id_field)), row, collection
                )


def _in_write(write: Event, type: str, id_field: str, members: set[str]) -> Iterator[Showing]:
    """An object with the type's identity, and hardly a member that the type lacks."""
    for at, found in shapes.places(write.json) if write.ok else ():
        if shapes.is_key(found.get(id_field)) and len(found.keys() & members) > _OWN_SHARE * len(found):
            yield Showing(write, at, at, str(found[id_field]), found, _collection(type, write))


def _collection(type: str, event: Event) -> tuple[str, ...] | None:
    count = len(paths.parameters(type))
    is_named = shared_parameters(type, event.request.tool.path_template) == count
    return event.request.values[:count] if is_named else None
