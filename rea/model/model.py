"""All that is learned from a recording, and all that serving needs."""

from functools import cached_property

from msgspec import Struct

from rea.model.endpoints import Endpoint, PlainRoutes, Procedure
from rea.model.etags import ETagRule
from rea.model.logins import Login
from rea.model.notes import NO_NOTES, ToolNotes
from rea.model.plans import WritePlan
from rea.model.spellings import PathSpelling
from rea.model.state import Document, Entity, EntityType, Key, Link
from rea.model.tools import Recording, Tool
from rea.model.views import View
from rea.rules.layouts import Layout
from rea.values import pointers

MODEL_VERSION = 2


class Model(Struct, frozen=True, dict=True, kw_only=True):
    rea_model: int = MODEL_VERSION
    rules: str
    origin: str
    state_evidence_id: str = ""
    write_clock: int = 0  # nanoseconds since the epoch
    tools: tuple[Tool, ...]
    types: tuple[EntityType, ...] = ()
    entities: tuple[Entity, ...] = ()
    documents: tuple[Document, ...] = ()
    listed: tuple[tuple[str, str], ...] = ()  # each type and collection that a recorded list showed
    links: tuple[Link, ...] = ()
    views: tuple[View, ...] = ()
    writes: tuple[WritePlan, ...] = ()
    # By tool. Views and plans speak of the plain arrangement; recordings are as they were.
    reply_layouts: dict[str, Layout] = {}
    request_layouts: dict[str, Layout] = {}
    batches: tuple[str, ...] = ()  # the write tools that take an array, and write each of its elements
    recordings: dict[str, tuple[Recording, ...]] = {}  # by tool
    ignored_query: tuple[str, ...] = ()  # names that carry a credential or only defeat caches
    etags: dict[str, ETagRule] = {}  # by tool, of those whose answers had one
    logins: tuple[Login, ...] = ()
    spelling: PathSpelling = PathSpelling()
    endpoints: tuple[Endpoint, ...] = ()  # of GraphQL and RPC
    notes: dict[str, ToolNotes] = {}  # by tool
    operations: dict[str, str] = {}  # those of an API description, each with its tool if it has one
    warnings: tuple[str, ...] = ()
    redactions: tuple[str, ...] = ()

    @property
    def has_general_rules(self) -> bool:
        """Under these, what an entity lacks is unknown, and only a recorded call itself is replayed."""
        return self.rules != "core"

    def notes_on(self, tool: str) -> ToolNotes:
        return self.notes.get(tool, NO_NOTES)

    @cached_property
    def plain_routes(self) -> PlainRoutes:
        return PlainRoutes(self.endpoints)

    @cached_property
    def procedure(self) -> dict[str, tuple[Endpoint, Procedure]]:
        return {each.name: (endpoint, each) for endpoint in self.endpoints for each in endpoint.procedures}

    @cached_property
    def is_listed(self) -> frozenset[tuple[str, str]]:
        return frozenset(self.listed)

    @cached_property
    def entity_keys(self) -> frozenset[Key]:
        return frozenset(entity.key for entity in self.entities)

    @cached_property
    def texts(self) -> frozenset[str]:
        """Every text in the starting state."""
        values = [*(entity.fields for entity in self.entities), *(one.value for one in self.documents)]
        return frozenset(value for _, value in pointers.leaves(values) if type(value) is str)

    @cached_property
    def links_of(self) -> dict[str, list[Link]]:
        return {
            name: [link for link in self.links if name in (link.holder, link.target)] for name in self.type
        }

    @cached_property
    def tool(self) -> dict[str, Tool]:
        return {name: tool for tool in self.tools for name in (tool.name, tool.long_name) if name}

    @cached_property
    def type(self) -> dict[str, EntityType]:
        return {found.collection_template: found for found in self.types}

    @cached_property
    def numbered_types(self) -> frozenset[str]:
        """Those that have entities, all with a whole number as their id."""
        kinds = {(e.type, type(e.fields.get(self.type[e.type].id_field)) is int) for e in self.entities}
        return frozenset(name for name, is_whole in kinds if is_whole and (name, False) not in kinds)

    @cached_property
    def view(self) -> dict[str, View]:
        return {view.tool: view for view in self.views}

    @cached_property
    def plan(self) -> dict[str, WritePlan]:
        return {plan.tool: plan for plan in self.writes}
