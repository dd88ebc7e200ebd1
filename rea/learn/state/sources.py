"""What each read tool shows: one entity, a list of them, a document, or nothing that the state can hold."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from rea.engine.calls import Query
from rea.learn import shapes
from rea.learn.manifest.templates import name_parameters
from rea.learn.timeline import Event, Timeline
from rea.model.state import EntityType
from rea.model.tools import Tool
from rea.model.views import Address
from rea.values import paths, pointers
from rea.values.exact import JsonObject
from rea.values.pointers import ABSENT

PATH_IDENTITY = "{id}"  # the field that holds the id of an entity whose body does not repeat it


Manner: TypeAlias = tuple[Query, bytes]  # a read's query and body, less what names its entity


@dataclass
class Source:
    tool: Tool
    shape: Literal["item", "list", "count", "values", "document", "recorded"]
    reads: list[Event] = field(default_factory=list)  # the successful ones that it is learned from
    reason: str | None = None
    address: Address | None = None
    pointer: str = ""
    projected: list[Event] = field(default_factory=list)
    outer: tuple[str, ...] = ()  # values around an item that are its own: fields named by their pointers
    repeated: dict[str, str] = field(default_factory=dict)  # those that repeat one of its fields
    minted: tuple[str, ...] = ()  # values around an item that are new in every response
    marks: JsonObject = field(default_factory=dict)  # fields that reading an item sets
    values_of: str = ""  # the field whose values it lists
    id_from_path: bool = False  # an item that does not repeat its id
    restyled: dict[Manner, set[str]] = field(default_factory=dict)  # fields that some calls show otherwise

    @property
    def type(self) -> str:
        return self.address.type if self.address else ""

    @property
    def noun(self) -> str:
        return next(
            (s for s in reversed(paths.outline(self.type or self.tool.path_template)) if s != "{}"), ""
        )

    def manner_of(self, read: Event) -> Manner:
        naming = self.address.name if self.address and self.address.source == "query" else None
        return tuple(pair for pair in read.line[2] if pair[0] != naming), read.line[3]

    def restyled_by(self, read: Event) -> set[str]:
        return self.restyled.get(self.manner_of(read), set()) if self.restyled else set()

    def items_in(self, read: Event) -> list[JsonObject] | None:
        """What a list read lists. Some applications change the envelope with the query."""
        found = pointers.get(read.json, self.pointer)
        if type(found) is not list and (other := shapes.list_pointer(read.json, self.noun)) is not None:
            found = pointers.get(read.json, other)
        return found if type(found) is list and all(type(item) is dict for item in found) else None

    def rows_in(self, read: Event) -> list[JsonObject]:
        """The entities that a read shows, as an item or in a list."""
        found = self.items_in(read) if self.shape == "list" else [pointers.get(read.json, self.pointer)]
        return [row for row in found or () if type(row) is dict]

    def give_up(self, reason: str) -> None:
        self.shape, self.reason = "recorded", reason


@dataclass
class Sources:
    by_tool: dict[str, Source] = field(default_factory=dict)
    types: dict[str, EntityType] = field(default_factory=dict)
    # By type: a read that lists its ids, and those ids.
    listed_ids: dict[str, tuple[Event, list[str]]] = field(default_factory=dict)

    def of_type(self, type: str, *shapes: str) -> list[Source]:
        wanted = shapes or ("item", "list")
        return [source for source in self.by_tool.values() if source.type == type and source.shape in wanted]


def collection_template(outline: Sequence[str]) -> str:
    return name_parameters(outline, last_is_id=False)


def find_sources(timeline: Timeline) -> Sources:
    sources = Sources()
    for tool in timeline.tools:
        if not tool.changes_state:
            reads = [read for read in timeline.of_tool[tool.name] if timeline.is_initial(read)]
            sources.by_tool[tool.name] = source = admit(tool, reads)
            if tool.method != "GET":
                source.give_up("query-body")
    for source in sources.by_tool.values():
        if source.reason is None and paths.ends_in_parameter(source.tool.path_template):
            read_as_item(source, sources)
    for source in sources.by_tool.values():
        if source.reason is None and source.shape == "recorded":
            read_as_list(source, sources, paths.outline(source.tool.path_template))
            if source.reason in ("not-entity", "no-identity") and _is_written_document(source, timeline):
                source.shape, source.reason = "document", None
    return sources


def admit(tool: Tool, reads: list[Event]) -> Source:
    """A source of no shape yet, or one with the reason why its recordings cannot be used."""
    successful = [read for read in reads if read.ok and not read.shows_absence]
    source = Source(tool, "recorded", [read for read in successful if read.json is not ABSENT])
    latest = {read.line: read for read in successful}
    if not successful:
        source.give_up("no-init-recording")
    elif any(read.json is ABSENT for read in latest.values()):
        source.give_up("body-unusable")
    return source


def read_as_item(source: Source, sources: Sources) -> None:
    def asked(read: Event) -> tuple[str, str]:
        return read.request.values[-1], read.request.spelled[-1]

    whole = [read for read in source.reads if not read.request.asks_for_some_fields]
    located = whole or [read for read in source.reads if shapes.repeats(asked(read), read.json)]
    proof = shapes.prove_identity([(asked(read), read.json) for read in located])
    if proof is None:
        return
    source.pointer, id_field = proof
    shown = (pointers.get(read.json, source.pointer) for read in located)
    always = set.intersection(*map(set, shown))
    for read in source.reads:
        found = pointers.get(read.json, source.pointer)
        if read.request.asks_for_some_fields and (type(found) is not dict or not always <= found.keys()):
            source.projected.append(read)
    source.reads = [read for read in source.reads if read not in source.projected]
    type_name = collection_template(paths.outline(source.tool.path_template)[:-1])
    known = sources.types.setdefault(type_name, EntityType(type_name, id_field, "path-parameter"))
    if known.id_field == id_field:
        source.shape, source.address = "item", Address(type_name)


def read_as_list(source: Source, sources: Sources, outline: Sequence[str]) -> None:
    found = [shapes.list_pointer(read.json, source.noun) for read in source.reads]
    if None in found:
        is_item = paths.ends_in_parameter(source.tool.path_template) and type(source.reads[0].json) is dict
        return source.give_up("no-identity" if is_item else "not-entity")
    showing = [
        at
        for at, read in zip(found, source.reads, strict=True)
        if at is not None and pointers.get(read.json, at)
    ]
    source.pointer = (showing[0] if showing else found[0]) or ""
    lists = [source.items_in(read) or [] for read in source.reads]
    type_name = collection_template(outline)
    if type_name not in sources.types:
        id_field = shapes.infer_identity(lists)
        if id_field is None:
            return source.give_up("no-identity")
        sources.types[type_name] = EntityType(type_name, id_field, "field-name")
    id_field = sources.types[type_name].id_field
    if not all(shapes.is_key(item.get(id_field)) for items in lists for item in items):
        return source.give_up("no-identity")
    source.shape, source.reason, source.address = "list", None, Address(type_name, "none")
    return None


def writers_of(source: Source, timeline: Timeline) -> list[Tool]:
    outline = paths.outline(source.tool.path_template)
    return [
        tool
        for tool in timeline.tools
        if tool.changes_state and tool.method != "DELETE" and paths.outline(tool.path_template) == outline
    ]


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
