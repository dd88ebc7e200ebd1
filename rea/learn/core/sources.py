"""What each read tool shows, judged by its reads before the first write."""

from dataclasses import replace

from rea.learn.recordings import shapes
from rea.learn.recordings.timeline import Event, Timeline
from rea.learn.resources.sources import Source, Sources, collection_template, read_as_list, writers_of
from rea.model.state import EntityType
from rea.model.tools import Tool
from rea.model.views import Address
from rea.values import paths, pointers
from rea.values.pointers import ABSENT


def find_sources(timeline: Timeline) -> Sources:
    admitted = [_admit(tool, timeline) for tool in timeline.tools if not tool.changes_state]
    sources = Sources().with_sources(*admitted)
    for source in admitted:
        if source.reason is None and paths.ends_in_parameter(source.tool.path_template):
            sources = _read_as_item(source, sources)
    for source in sources.by_tool.values():
        if source.reason is None and source.shape == "recorded":
            sources = read_as_list(source, sources, paths.outline(source.tool.path_template))
            tried = sources.by_tool[source.tool.name]
            if tried.reason in ("not-entity", "no-identity") and _is_written_document(tried, timeline):
                sources = sources.with_sources(tried.showing("document"))
    return sources


def _admit(tool: Tool, timeline: Timeline) -> Source:
    """A source of no shape yet, or one with the reason why its recordings cannot be used."""
    reads = (read for read in timeline.of_tool[tool.name] if timeline.is_initial(read))
    successful = [read for read in reads if read.ok and not read.shows_absence]
    source = Source(tool, "recorded", [read for read in successful if read.json is not ABSENT])
    latest = {read.line: read for read in successful}
    if tool.method != "GET":
        return source.replayed("query-body")
    if not successful:
        return source.replayed("no-init-recording")
    if any(read.json is ABSENT for read in latest.values()):
        return source.replayed("body-unusable")
    return source


def _read_as_item(source: Source, sources: Sources) -> Sources:
    def asked(read: Event) -> tuple[str, str]:
        return read.request.values[-1], read.request.spelled[-1]

    whole = [read for read in source.reads if not read.request.asks_for_some_fields]
    located = whole or [read for read in source.reads if shapes.repeats(asked(read), read.json)]
    proof = shapes.prove_identity([(asked(read), read.json) for read in located])
    if proof is None:
        return sources
    pointer, id_field = proof
    always = set.intersection(*(set(pointers.get(read.json, pointer)) for read in located))

    def is_projected(read: Event) -> bool:
        found = pointers.get(read.json, pointer)
        return read.request.asks_for_some_fields and (type(found) is not dict or not always <= found.keys())

    source = replace(
        source,
        pointer=pointer,
        reads=[read for read in source.reads if not is_projected(read)],
        projected=list(filter(is_projected, source.reads)),
    )
    type_name = collection_template(paths.outline(source.tool.path_template)[:-1])
    sources = sources.with_type(EntityType(type_name, id_field, "path-parameter"))
    is_alike = sources.types[type_name].id_field == id_field
    return sources.with_sources(source.showing("item", Address(type_name)) if is_alike else source)


def _is_written_document(source: Source, timeline: Timeline) -> bool:
    methods = {tool.method for tool in writers_of(source, timeline)}
    # A POST to a list that was empty creates an entity of a type that nothing shows.
    sent = (e.sent for tool in writers_of(source, timeline) for e in timeline.of_tool[tool.name])
    held = source.reads[0].json
    sets_a_member = type(held) is dict and any(
        type(body) is dict and body.keys() & held.keys() for body in sent
    )
    is_empty_list = source.reason == "no-identity" and methods == {"POST"} and not sets_a_member
    objects = source.reason == "not-entity" or all(type(read.json) is dict for read in source.reads)
    return (
        bool(methods)
        and objects
        and not is_empty_list
        and not paths.ends_in_parameter(source.tool.path_template)
    )
