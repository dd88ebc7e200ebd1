"""What each read tool shows: one entity, a list of them, a document, or nothing that the state can hold."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias

from rea.engine.calls import Query
from rea.learn.recordings import shapes
from rea.learn.recordings.templates import name_parameters
from rea.learn.recordings.timeline import Event, Timeline
from rea.model.state import EntityType
from rea.model.tools import Tool
from rea.model.views import Address
from rea.values import paths, pointers
from rea.values.exact import JsonObject

CORRECTED = "correction"  # the basis of an identity that the user named
PATH_IDENTITY = "{id}"  # the field that holds the id of an entity whose body does not repeat it


Shape: TypeAlias = Literal["item", "list", "count", "values", "document", "recorded"]
ReadOptions: TypeAlias = tuple[Query, bytes]  # a read's query and body, less what names its entity


@dataclass(frozen=True, eq=False)
class Source:
    """A read tool, as a source of knowledge about the state."""

    tool: Tool
    shape: Shape
    reads: list[Event] = field(default_factory=list)  # the successful ones that it is learned from
    reason: str | None = None
    address: Address | None = None
    pointer: str = ""
    projected: list[Event] = field(default_factory=list)
    partial: list[Event] = field(default_factory=list)  # those of them whose members are the entity's own
    outer: tuple[str, ...] = ()  # values around an item that are its own: fields named by their pointers
    repeated: dict[str, str] = field(default_factory=dict)  # those that repeat one of its fields
    minted: tuple[str, ...] = ()  # values around an item that are new in every response
    read_sets: JsonObject = field(default_factory=dict)  # fields that reading an item sets
    setting_reads: list[Event] = field(default_factory=list)  # the reads that were seen to set them
    values_of: str = ""  # the field whose values it lists
    id_from_path: bool = False  # an item that does not repeat its id
    restyled: dict[ReadOptions, set[str]] = field(default_factory=dict)  # by call: fields shown otherwise

    @property
    def type(self) -> str:
        return self.address.type if self.address else ""

    @property
    def noun(self) -> str:
        return next(
            (s for s in reversed(paths.outline(self.type or self.tool.path_template)) if s != "{}"), ""
        )

    def options_of(self, read: Event) -> ReadOptions:
        naming = self.address.name if self.address and self.address.source == "query" else None
        return tuple(pair for pair in read.line.query if pair[0] != naming), read.line.body

    def restyled_by(self, read: Event) -> set[str]:
        return self.restyled.get(self.options_of(read), set()) if self.restyled else set()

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

    def replayed(self, reason: str) -> "Source":
        """The source as one that the state cannot answer."""
        return replace(self, shape="recorded", reason=reason)

    def showing(self, shape: Shape, address: Address | None = None) -> "Source":
        return replace(self, shape=shape, reason=None, address=address)

    def within(self, recordings: Collection[int]) -> "Source":
        return replace(self, reads=[read for read in self.reads if read.recording in recordings])


@dataclass(frozen=True)
class Sources:
    by_tool: dict[str, Source] = field(default_factory=dict)
    types: dict[str, EntityType] = field(default_factory=dict)
    # By type: a read that lists its ids, and those ids.
    listed_ids: dict[str, tuple[Event, list[str]]] = field(default_factory=dict)

    def of_type(self, type: str, *shapes: str) -> list[Source]:
        wanted = shapes or ("item", "list")
        return [source for source in self.by_tool.values() if source.type == type and source.shape in wanted]

    def with_sources(self, *sources: Source) -> "Sources":
        """Each takes the place of its tool's source."""
        changed = {source.tool.name: source for source in sources}
        return replace(self, by_tool=self.by_tool | changed) if changed else self

    def with_type(self, found: EntityType) -> "Sources":
        """A type that is already known keeps its identity."""
        name = found.collection_template
        return self if name in self.types else replace(self, types=self.types | {name: found})


def collection_template(outline: Sequence[str]) -> str:
    return name_parameters(outline, last_is_id=False)


def read_as_list(source: Source, sources: Sources, outline: Sequence[str]) -> Sources:
    found = [shapes.list_pointer(read.json, source.noun) for read in source.reads]
    if None in found:
        is_item = paths.ends_in_parameter(source.tool.path_template) and type(source.reads[0].json) is dict
        return sources.with_sources(source.replayed("no-identity" if is_item else "not-entity"))
    showing = [
        at
        for at, read in zip(found, source.reads, strict=True)
        if at is not None and pointers.get(read.json, at)
    ]
    source = replace(source, pointer=(showing[0] if showing else found[0]) or "")
    lists = [source.items_in(read) or [] for read in source.reads]
    type_name = collection_template(outline)
    if type_name not in sources.types and (id_field := shapes.infer_identity(lists)):
        sources = sources.with_type(EntityType(type_name, id_field, "field-name"))
    known = sources.types.get(type_name)
    if not known or not all(shapes.is_key(item.get(known.id_field)) for items in lists for item in items):
        return sources.with_sources(source.replayed("no-identity"))
    return sources.with_sources(source.showing("list", Address(type_name, "none")))


def writers_of(source: Source, timeline: Timeline) -> list[Tool]:
    outline = paths.outline(source.tool.path_template)
    return [
        tool
        for tool in timeline.tools
        if tool.changes_state and tool.method != "DELETE" and paths.outline(tool.path_template) == outline
    ]
