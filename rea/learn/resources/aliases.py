"""One type that the API shows under several paths: created here, listed there, read somewhere else."""

import dataclasses
import itertools

from msgspec.structs import replace

from rea.learn.hints.routes import ROUTE_WORDS
from rea.learn.recordings import shapes
from rea.learn.recordings.timeline import Timeline
from rea.learn.resources.memberships import is_membership
from rea.learn.resources.nouns import names_type
from rea.learn.resources.sources import CORRECTED, Sources
from rea.values import exact, paths, words
from rea.values.exact import JsonObject

_SHORTEST_TEXT = 3
_EQUAL_SHARE = 0.7  # of the fields that two views of an entity both have
_COMMON_SHARE = 0.6  # of the smaller view's fields
_ONE_FORM = 0.8  # the same, where no entity was seen in both


def unite_types(sources: Sources, timeline: Timeline) -> Sources:
    rows = {type: _rows(type, sources) for type in sources.types}
    groups = {type: {type} for type in sources.types}
    for a, b in itertools.combinations(sources.types, 2):
        fields = {sources.types[a].id_field, sources.types[b].id_field}
        are_one = (
            _same_entities(rows[a], rows[b], name, type_noun(a) == type_noun(b)) for name in sorted(fields)
        )
        joins = (is_membership(*pair, sources, timeline, rows) for pair in ((a, b), (b, a)))
        are_alike = any(are_one) or _are_list_and_item(a, b, sources, rows)
        if groups[a] is not groups[b] and are_alike and not any(joins):
            united = groups[a] | groups[b]
            groups |= dict.fromkeys(united, united)
    for group in {frozenset(group) for group in groups.values() if len(group) > 1}:
        sources = _united(sorted(group), sources, timeline, rows)
    return sources


def _rows(type: str, sources: Sources) -> list[JsonObject]:
    """Each entity as it was first seen."""
    id_field, first = sources.types[type].id_field, dict[str, JsonObject]()
    for source in sources.of_type(type):
        for row in (row for read in source.reads for row in source.rows_in(read)):
            if shapes.is_key(row.get(id_field)):
                first.setdefault(str(row[id_field]), row)
    return list(first.values())


def type_noun(type: str) -> str:
    """`/ticket`, `/tickets` and `/tickets/all` have one."""
    literals = (s for s in reversed(paths.outline(type)) if s != "{}" and s not in ROUTE_WORDS)
    return words.singular(next(literals, type))


def _same_entities(ours: list[JsonObject], theirs: list[JsonObject], key: str, named_alike: bool) -> bool:
    by_key = {str(row[key]): row for row in theirs if shapes.is_key(row.get(key))}
    pairs = [(row, by_key[str(row[key])]) for row in ours if key in row and str(row[key]) in by_key]
    return sum(_alike(a, b, key, named_alike) for a, b in pairs) * 2 > len(pairs)


def _are_list_and_item(a: str, b: str, sources: Sources, rows: dict[str, list[JsonObject]]) -> bool:
    """One is only listed and the other only read by id, with one name and one form, and no id in common."""
    shown = sorted(sorted({source.shape for source in sources.of_type(type)}) for type in (a, b))
    id_field = sources.types[a].id_field
    if shown != [["item"], ["list"]] or type_noun(a) != type_noun(b) or id_field != sources.types[b].id_field:
        return False
    ours, theirs = ({name for row in rows[type] for name in row} for type in (a, b))
    ids = [{str(row[id_field]) for row in rows[type]} for type in (a, b)]
    return ids[0].isdisjoint(ids[1]) and len(ours & theirs) > _ONE_FORM * min(len(ours), len(theirs))


def _alike(a: JsonObject, b: JsonObject, key: str, named_alike: bool) -> bool:
    shared = (a.keys() & b.keys()) - {key}
    equal = [name for name in shared if exact.same(a[name], b[name])]
    has_text = any(type(a[name]) is str and len(a[name]) >= _SHORTEST_TEXT for name in equal)
    overlaps = named_alike or len(shared) + 1 >= _COMMON_SHARE * min(len(a), len(b))
    return has_text and overlaps and len(equal) >= _EQUAL_SHARE * len(shared)


def _united(
    group: list[str], sources: Sources, timeline: Timeline, rows: dict[str, list[JsonObject]]
) -> Sources:
    posted = {paths.outline(tool.path_template) for tool in timeline.tools if tool.changes_state}

    references = {
        name for held in rows.values() for row in held[:1] for name in row if words.names_identity(name)
    }

    def as_home(type: str) -> tuple[bool, int, bool, bool, bool, int]:
        listed, by_id = sources.of_type(type, "list"), sources.of_type(type, "item")
        return (
            not listed,
            len(paths.parameters(type)),
            paths.outline(type) not in posted,
            not by_id,
            not any(names_type(name, type) for name in references),
            -len(rows[type]),
        )

    home = min(group, key=as_home)

    def as_identity(type: str) -> tuple[bool, bool, bool]:
        return (*paths.outline(type), "{}") not in posted, not sources.of_type(type, "item"), type != home

    # The identity is the one that writes go by, if every source shows it and no list repeats it.
    every_row = [row for type in group for row in rows[type]]
    by_use = [sources.types[type] for type in sorted(group, key=as_identity)]
    by_use.sort(key=lambda found: found.id_basis != CORRECTED)
    lists = [
        s.items_in(read) or [] for type in group for s in sources.of_type(type, "list") for read in s.reads
    ]
    shown = (found for found in by_use if all(found.id_field in row for row in every_row))
    identity = next(
        (found for found in shown if all(shapes.identifies(found.id_field, items) for items in lists)), None
    )
    if identity is None:
        return sources
    moved = []
    for source in (source for type in group for source in sources.of_type(type, "item", "list", "count")):
        assert source.address
        keys = (sources.types[source.type].id_field, *source.address.keys) if source.shape == "item" else ()
        address = replace(
            source.address,
            type=home,
            keys=tuple(key for key in keys if key != identity.id_field),
            in_collection=source.type == home,
            within=0 if source.type == home else shared_parameters(home, source.tool.path_template),
        )
        moved.append(dataclasses.replace(source, address=address))
    types = {name: found for name, found in sources.types.items() if name == home or name not in group}
    types[home] = replace(identity, collection_template=home)
    return dataclasses.replace(sources.with_sources(*moved), types=types)


def shared_parameters(type: str, template: str) -> int:
    """How many parameters the two templates have in common before they part."""
    return paths.shared_outline(type, template).count("{}")
