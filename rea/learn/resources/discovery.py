"""Types and their sources, from all reads: also lists sent as queries, and entities named in a query."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from rea.learn.hints.envelopes import ITEM_WRAPPERS
from rea.learn.hints.routes import QUERY_WORDS, READING_VERBS
from rea.learn.recordings import segments, shapes
from rea.learn.recordings.timeline import Event, Timeline
from rea.learn.resources.aliases import type_noun, unite_types
from rea.learn.resources.envelopes import with_outer_values
from rea.learn.resources.parents import with_parents
from rea.learn.resources.sources import (
    CORRECTED,
    PATH_IDENTITY,
    Source,
    Sources,
    collection_template,
    read_as_list,
    writers_of,
)
from rea.model.state import EntityType
from rea.model.tools import Tool
from rea.model.views import Address
from rea.values import exact, paths, pointers, words
from rea.values.exact import JsonObject
from rea.values.pointers import ABSENT

_WEAK_NAMES = 3  # the last of the usual identity names, which one named after the type outranks
_MOST_ENVELOPE_TEXTS = 3  # beside its links


def find_sources(timeline: Timeline, identities: Mapping[str, str]) -> Sources:
    """Item reads go first, since a path that repeats a field proves an identity; a list only suggests one."""
    admitted = [
        _admit(tool, timeline.of_tool[tool.name]) for tool in timeline.tools if not tool.changes_state
    ]
    corrected = {type: EntityType(type, name, CORRECTED) for type, name in identities.items()}
    sources = Sources(types=corrected).with_sources(*admitted)
    usable = [source.tool.name for source in admitted if source.reason is None]
    for read_as in (_read_as_item, _read_as_list, _read_as_something_else):
        for tool in usable:
            if sources.by_tool[tool].shape == "recorded":
                sources = read_as(sources.by_tool[tool], sources, timeline)
    shown = {source.type for source in sources.by_tool.values()}
    types = {name: found for name, found in sources.types.items() if name in shown or name not in corrected}
    sources = replace(sources, types=types)
    sources = with_parents(unite_types(sources, timeline), timeline)
    items = (source for source in sources.by_tool.values() if source.shape == "item")
    return sources.with_sources(*(with_outer_values(source, timeline) for source in items))


def _admit(tool: Tool, reads: list[Event]) -> Source:
    successful = [read for read in reads if read.ok and not read.shows_absence]
    source = Source(tool, "recorded", [read for read in successful if read.json is not ABSENT])
    return source if source.reads else source.replayed("body-unusable" if successful else "no-init-recording")


def _read_as_item(source: Source, sources: Sources, timeline: Timeline) -> Sources:
    if source.tool.method != "GET":
        return sources
    outline = paths.outline(source.tool.path_template)
    if outline[-1:] == ("{}",):
        ways = [("path", "id", outline[:-1])]
    else:
        collection = outline[:-1] if outline and _is_verb(outline[-1]) else outline
        always = set.intersection(*({name for name, _ in read.request.query} for read in source.reads))
        ways = [("query", name, collection) for name in sorted(always)]
    for way, name, collection in ways:
        whole = [read for read in source.reads if not read.request.asks_for_some_fields]
        found = _identities(whole, name, strict=way == "query")
        if found is None and way == "path":
            # An argument may put the entity in another envelope.
            whole = [read for read in whole if not read.request.query]
            found = _identities(whole, name, strict=False)
        if found is None or (way == "query" and _needs_another_name(whole, name, found[0])):
            continue
        pointer, fields = found
        type = collection_template(collection)
        sources = sources.with_type(EntityType(type, fields[0], "path-parameter"))
        keys = tuple(key for key in fields if key != sources.types[type].id_field)
        projected = [read for read in source.reads if read.request.query and read not in whole]
        item = source.showing("item", Address(type, "path" if way == "path" else "query", name, keys))
        partial = [read for read in projected if read.request.asks_for_some_fields]
        return sources.with_sources(
            replace(item, pointer=pointer, reads=whole, projected=projected, partial=partial)
        )
    return sources


def _needs_another_name(reads: Sequence[Event], name: str, at: str) -> bool:
    """Whether every read also sent another of the entity's fields, as a name and a version go together."""
    repeated = (
        {
            n
            for n, value in read.request.query
            if n != name and exact.spell(pointers.get(read.json, at).get(n)) == value
        }
        for read in reads
    )
    others = set.intersection(*repeated)
    named = {read.request.named_values[name] for read in reads}
    return bool(others) and len({read.line.request for read in reads}) > len(named)


def _is_verb(segment: str) -> bool:
    return not READING_VERBS.isdisjoint(words.words(segment)[:1])


def _identities(reads: Sequence[Event], name: str, *, strict: bool) -> tuple[str, list[str]] | None:
    """Where the entity stands, and the fields by which the reads name it: one, or an id and a name."""
    asked = [
        ([read.request.named_values[name], *read.request.spelled[-1:]][: 1 if strict else 2], read.json)
        for read in reads
    ]
    if proof := shapes.prove_identity(asked):
        # An entity may hold a list of its own, as the run with this `run_id` does its metrics.
        is_its_own = bool(proof[0]) and words.akin(proof[0], proof[1])
        is_a_list = shapes.list_pointer(reads[0].json) is not None and not is_its_own
        is_echo = strict and (is_a_list or not shapes.is_identity_like(proof[1]))
        return None if is_echo else (_inside_wrapper(reads, *proof), [proof[1]])
    each = [shapes.prove_identity([one]) for one in asked]
    found = Counter(place for place in each if place and shapes.is_identity_like(place[1]))
    if strict or not found or found.total() < len(each) or len({at for at, _ in found}) > 1:
        return None
    fields = sorted((field for _, field in found), key=lambda f: (f.lower() != "id", f.lower() != "uuid", f))
    return next(iter(found))[0], fields


def _inside_wrapper(reads: Sequence[Event], at: str, id_field: str) -> str:
    """An envelope may repeat the identity of the entity that it holds, as in `{"id": 1, "result": {...}}`."""
    for name in ITEM_WRAPPERS if not at else ():
        pairs = ((pointers.get(read.json, f"/{name}/{id_field}"), read.json[id_field]) for read in reads)
        if all(inner == outer for inner, outer in pairs):
            return f"/{name}"
    return at


def _is_document_with_lists(source: Source, timeline: Timeline) -> bool:
    """Settings may hold a list of objects; a write that sends their other members tells them from a list."""
    body = source.reads[0].json
    at = shapes.list_pointer(body, source.noun)
    if not at:
        return False
    sent = [e.sent for tool in writers_of(source, timeline) for e in timeline.of_tool[tool.name] if e.ok]
    of_rows = {name for row in pointers.get(body, at) for name in row}
    others = body.keys() - {pointers.split(at)[0], *of_rows}
    return bool(sent) and all(type(one) is dict and one.keys() & others for one in sent)


def _is_one_thing_with_a_list(source: Source) -> bool:
    """A profile may hold a list of its badges. No envelope has that many texts of its own."""
    body = source.reads[0].json
    at = shapes.list_pointer(body, source.noun)
    if not at:
        return False
    *above, name = pointers.split(at)
    beside = pointers.get(body, pointers.join(above)).items()
    texts = [n for n, value in beside if type(value) is str and "/" not in value]
    is_named_as_a_list = words.akin(name, source.tool.path_template) or (
        not above and shapes.is_envelope_word(name)
    )
    return not is_named_as_a_list and len(texts) > _MOST_ENVELOPE_TEXTS


def _collection_of(source: Source) -> tuple[str, ...]:
    outline = paths.outline(source.tool.path_template)
    if (
        outline
        and outline[-1].lstrip("_") in QUERY_WORDS
        and len(outline) > segments.base_length(outline) + 1
    ):
        return outline[:-1]
    return outline


def _read_as_list(source: Source, sources: Sources, timeline: Timeline) -> Sources:
    if _is_document_with_lists(source, timeline) or _is_one_thing_with_a_list(source):
        return sources
    outline = _collection_of(source)
    listing = [read for read in source.reads if source.items_in(read) is not None]
    if len(listing) * 2 <= len(source.reads):
        return sources.with_sources(source.replayed("not-entity"))
    type, lists = collection_template(outline), [source.items_in(read) or [] for read in listing]
    plain = [items for read, items in zip(listing, lists, strict=True) if not read.has_arguments]
    if type not in sources.types and any(lists):
        names = _identity_names(lists, source.noun, _written_names(outline, timeline))
        # `/notes` may list what `/note/{id}` reads.
        names += [kin.id_field for name, kin in sources.types.items() if type_noun(name) == type_noun(type)]
        if id_field := shapes.infer_identity(lists, names) or shapes.infer_identity(plain, names):
            sources = sources.with_type(EntityType(type, id_field, "field-name"))
    known = sources.types.get(type)
    pairs = zip(listing, lists, strict=True)
    source = replace(
        source, reads=[r for r, rows in pairs if not known or shapes.identifies(known.id_field, rows)]
    )
    if not source.reads:
        return sources.with_sources(source.replayed("no-identity"))
    kept = set(source.reads)
    return read_as_list(replace(source, projected=[r for r in listing if r not in kept]), sources, outline)


def _written_names(collection: tuple[str, ...], timeline: Timeline) -> set[str]:
    """The names by which writes asked for the collection's entities."""
    tools = (
        t for t in timeline.tools if t.changes_state and paths.outline(t.path_template) == (*collection, "{}")
    )
    return {event.request.values[-1] for tool in tools for event in timeline.of_tool[tool.name] if event.ok}


def _identity_names(lists: Sequence[Sequence[JsonObject]], noun: str, written: set[str]) -> list[str]:
    """The fields that could identify the items, the likeliest first."""
    own = sorted(
        {name for items in lists for item in items for name in item if shapes.is_identity_like(name)}
    )
    strong, weak = words.IDENTITY_NAMES[:-_WEAK_NAMES], words.IDENTITY_NAMES[-_WEAK_NAMES:]
    used = (n for n in own if written and written <= {str(item.get(n)) for items in lists for item in items})
    named = (name for name in own if words.akin(name, noun))
    return [*strong, *used, *named, *weak, *own, words.singular(noun)]


def _read_as_something_else(source: Source, sources: Sources, timeline: Timeline) -> Sources:
    outline = paths.outline(source.tool.path_template)
    counted = collection_template(outline[:-1])
    if outline[-1:] == ("count",) and counted in sources.types:
        source = source.showing("count", Address(counted, "none"))
    elif source.tool.method != "GET":
        source = source.replayed("query-body")
    elif not all(type(read.json) is dict for read in source.reads):
        source = source.replayed(source.reason or "not-entity")
    elif (outline[-1:] == ("{}",) and source.reason != "no-identity") or _is_keyed_by_path(source, timeline):
        return _read_as_keyed_by_path(source, sources, timeline)
    elif source.reason != "no-identity" or any(t.method != "POST" for t in writers_of(source, timeline)):
        source = source.showing("document")
    return sources.with_sources(source)


def _is_keyed_by_path(source: Source, timeline: Timeline) -> bool:
    return paths.ends_in_parameter(source.tool.path_template) and bool(writers_of(source, timeline))


def _read_as_keyed_by_path(source: Source, sources: Sources, timeline: Timeline) -> Sources:
    """An entity that only its path names, such as a secret or a role's settings."""
    type = collection_template(paths.outline(source.tool.path_template)[:-1])
    item = replace(source.showing("item", Address(type)), id_from_path=True)
    if type in sources.types and _repeats_listed_rows(source, type, sources):
        return sources.with_sources(item)
    if type in sources.types or not _is_keyed_by_path(source, timeline):
        return sources.with_sources(source.showing("document"))
    body = source.reads[0].json
    wrappers = [at for at, _ in shapes.places(body) if at == "/data" or words.akin(at, source.noun)]
    pointer = next(
        (at for at in wrappers if all(isinstance(pointers.get(r.json, at), dict) for r in source.reads)), ""
    )
    sources = sources.with_type(EntityType(type, PATH_IDENTITY, "path-parameter"))
    return sources.with_sources(replace(item, pointer=pointer))


def _repeats_listed_rows(source: Source, type: str, sources: Sources) -> bool:
    """Whether the first read shows what the list's row with that id does, though not the id."""
    read, id_field = source.reads[0], sources.types[type].id_field
    rows = (row for other in sources.of_type(type, "list") for row in other.rows_in(other.reads[0]))
    row = next((row for row in rows if row.get(id_field) == read.request.values[-1]), {})
    shared = row.keys() & read.json.keys()
    is_repeated = bool(shared) and all(exact.same(row[name], read.json[name]) for name in shared)
    return is_repeated and id_field not in read.json
