"""What each write tool is aimed at, by its path, its query, its body, and what the reads show of it."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from rea.engine import addressing
from rea.learn.observations.observer import Observer, Write
from rea.learn.recordings import segments, shapes
from rea.learn.recordings.timeline import Event, Timeline
from rea.learn.resources.aliases import shared_parameters
from rea.learn.resources.history import History
from rea.learn.resources.nouns import noun_of
from rea.learn.resources.sources import Source, Sources
from rea.model.plans import ONLY_ELEMENT, Effect, WritePlan
from rea.model.state import Key
from rea.model.tools import Tool
from rea.model.views import Address
from rea.values import exact, paths, pointers, words
from rea.values.exact import JsonObject

_EQUALS = "eq."  # where a write takes a filter, as its list does


class Targets:
    def __init__(self, sources: Sources, history: History, timeline: Timeline, observer: Observer) -> None:
        self._sources, self._history, self._timeline, self._observer = sources, history, timeline, observer

    def aim(self, tool: Tool) -> tuple[WritePlan, list[Write]]:
        """The first aim that accounts for the tool's calls, with the entity of each."""
        events = [event for event in self._timeline.of_tool[tool.name] if event.ok]
        for find in (
            self._at_item,
            self._at_document,
            self._at_search,
            self._at_value,
            self._at_collection,
            self._by_evidence,
            self._at_collection_by_argument,
            self._below_item,
            self._by_path_value,
            self._by_argument,
        ):
            for aim in find(tool, events):
                if aim.address and not aim.wrapper:
                    aim = replace(aim, wrapper=self._wrapper(aim, events))
                writes = [write for event in events for write in self._writes(aim, event)]
                if events and not writes and aim.address and aim.address.source == "search":
                    continue
                if aim.effect != "create" or not events or self._makes_entities(aim, tool, writes):
                    return self._as_upsert(aim, writes) or (aim, writes)
        return WritePlan(tool.name, "none", reason="no-state-target"), []

    def _writes(self, aim: WritePlan, event: Event) -> list[Write]:
        if aim.address is None:
            return []
        if aim.effect == "create":
            return [self._observer.identify(aim, event)]
        if aim.address.source == "search":
            return [Write(event, "delete", key) for key in self._vanished(aim.type, event)]
        if aim.address.source == "element":
            return [Write(event, "update", key) for key in self._holding(aim.address, event)]
        names = addressing.asked(aim.address, event.request, unwrapped(event, aim.wrapper))
        return [self._observer.named(aim, event, name) for name in dict.fromkeys(names)]

    def _item_addresses(self) -> Iterator[tuple[tuple[str, ...], Address]]:
        """Each path outline that names an entity, the longest first."""
        found = {(*paths.outline(type), "{}"): Address(type) for type in self._sources.types}
        for source in self._sources.by_tool.values():
            if source.shape == "item" and source.address and source.address.source == "path":
                found[paths.outline(source.tool.path_template)] = source.address
        return iter(sorted(found.items(), key=lambda item: -len(item[0])))

    def _at_item(self, tool: Tool, events: Sequence[Event]) -> Iterator[WritePlan]:
        for outline, address in self._item_addresses():
            if outline == paths.outline(tool.path_template):
                yield WritePlan(
                    tool.name,
                    "delete" if tool.method == "DELETE" else "update",
                    address=self._keyed(address, events),
                )

    def _keyed(self, address: Address, events: Sequence[Event]) -> Address:
        """Writes may name an entity by another field than its reads do."""
        asked = {name for event in events for name in addressing.asked(address, event.request)}
        rows = [s.fields for s in self._history.of_type[address.type] if s.fields]
        for key in (self._sources.types[address.type].id_field, *address.keys):
            asked -= {str(row.get(key)) for row in rows}
        naming = (n for row in rows for n, value in row.items() if type(value) is str and value in asked)
        other = next(filter(shapes.is_identity_like, naming), None) if asked else None
        return replace(address, keys=(*address.keys, other)) if other else address

    def _at_document(self, tool: Tool, events: Sequence[Event]) -> Iterator[WritePlan]:
        for source in self._same_path(tool):
            if source.shape == "document" and tool.method != "DELETE":
                yield WritePlan(tool.name, "document", document_tool=source.tool.name)

    def _at_search(self, tool: Tool, events: Sequence[Event]) -> Iterator[WritePlan]:
        for source in self._same_path(tool) if tool.method == "DELETE" else ():
            searches = set(tool.query_parameter_names) & set(source.tool.query_parameter_names)
            if (
                source.shape == "list"
                and source.address
                and searches
                and all(e.request.query for e in events)
            ):
                address = replace(source.address, source="search", name=source.tool.name)
                yield WritePlan(
                    tool.name, "delete", address=address, query=dict.fromkeys(tool.query_parameter_names, ())
                )

    def _vanished(self, type: str, event: Event) -> list[Key]:
        """The entities that a plain list showed before the write, and its next repeat does not."""
        reads = [r for s in self._sources.of_type(type, "list") for r in s.reads if not r.has_arguments]
        before = max(
            (r for r in reads if r.recording == event.recording and r.index < event.index),
            key=lambda r: r.index,
            default=None,
        )
        after = next((r for r in reads if before and r.line == before.line and r.index > event.index), None)
        if before is None or after is None:
            return []
        left = {sighting.key for sighting in self._history.of_read[after.index]}
        return [sighting.key for sighting in self._history.of_read[before.index] if sighting.key not in left]

    def _at_value(self, tool: Tool, events: Sequence[Event]) -> Iterator[WritePlan]:
        """A write to one of the tags in use changes every entity that has it."""
        for source in self._sources.by_tool.values():
            at_one = (*paths.outline(source.tool.path_template), "{}") == paths.outline(tool.path_template)
            if source.shape == "values" and source.address and at_one:
                yield WritePlan(
                    tool.name,
                    "update",
                    address=replace(source.address, source="element", keys=(source.values_of,)),
                )

    def _holding(self, address: Address, event: Event) -> list[Key]:
        keys = dict.fromkeys(sighting.key for sighting in self._history.of_type[address.type])
        latest = filter(None, (self._history.last_before(key, event) for key in keys))
        held = {sighting.key: (sighting.fields or {}).get(address.keys[0]) for sighting in latest}
        return [
            key for key, values in held.items() if type(values) is list and event.request.values[-1] in values
        ]

    def _same_path(self, tool: Tool) -> list[Source]:
        outline = paths.outline(tool.path_template)
        return [s for s in self._sources.by_tool.values() if paths.outline(s.tool.path_template) == outline]

    def _at_collection(self, tool: Tool, events: Sequence[Event]) -> Iterator[WritePlan]:
        outline = paths.outline(tool.path_template)
        types = [type for type in self._sources.types if paths.outline(type) == outline]
        types += [source.type for source in self._same_path(tool) if source.shape == "list"]
        for type in dict.fromkeys(types) if tool.method == "POST" else ():
            if shared_parameters(type, tool.path_template) == len(paths.parameters(type)):
                yield WritePlan(tool.name, "create", address=Address(type, "none"))

    def _by_evidence(self, tool: Tool, events: Sequence[Event]) -> Iterator[WritePlan]:
        types = sorted(self._sources.types, key=lambda type: -len(_nouns(type) & _nouns(tool.path_template)))
        for type in types if tool.method in ("POST", "PUT") and events else ():
            if shared_parameters(type, tool.path_template) == len(paths.parameters(type)):
                yield WritePlan(tool.name, "create", address=Address(type, "none"))

    def _makes_entities(self, aim: WritePlan, tool: Tool, writes: Sequence[Write]) -> bool:
        if tool.method == "POST" and paths.outline(tool.path_template) == paths.outline(aim.type):
            return True
        akin = bool(_nouns(aim.type) & _nouns(tool.path_template))

        def is_new(write: Write) -> bool:
            if write.key is None or self._history.last_before(write.key, write.event):
                return False
            named = write.answered_at is not None or write.id_at is not None
            first = next(self._history.after(write.key, write.event), None)
            if first is None or first.fields is None:
                return False
            sent = {
                v for _, found in shapes.places(write.event.sent) for v in found.values() if type(v) is str
            }
            if write.answered and _may_make_a_copy(write):
                sent |= {v for v in write.answered.values() if type(v) is str and v}
            resembles = bool(sent & {v for v in first.fields.values() if type(v) is str})
            return (named or akin) and (resembles or (named and segments.is_opaque(write.key[2])))

        return sum(map(is_new, writes)) * 2 >= len(writes) > 0

    def _as_upsert(self, aim: WritePlan, writes: Sequence[Write]) -> tuple[WritePlan, list[Write]] | None:
        """A create that is sent its id, and was seen to change an entity that already had it."""
        if aim.effect != "create" or not any(map(self._changes_its_entity, writes)):
            return None
        bodies = [(unwrapped(write.event, aim.wrapper), write.key) for write in writes]
        for name in bodies[0][0]:
            if all(key and exact.spell(body.get(name)) == key[2] for body, key in bodies):
                aim = replace(aim, effect="update", address=Address(aim.type, "body", name), upserts=True)
                return aim, [found for write in writes for found in self._writes(aim, write.event)]
        return None

    def _changes_its_entity(self, write: Write) -> bool:
        if write.key is None:
            return False
        sides = (
            self._history.last_before(write.key, write.event),
            next(self._history.after(write.key, write.event), None),
        )
        before, after = ((side.fields or {}) if side else {} for side in sides)
        sent = shapes.member_names(write.event.sent)
        return any(not exact.same(before[name], after[name]) for name in sent & before.keys() & after.keys())

    def _by_path_value(self, tool: Tool, events: Sequence[Event]) -> Iterator[WritePlan]:
        """A path of its own that names a type and then an entity, such as `/admin/users/7`."""
        stretches = "/".join(paths.outline(tool.path_template)).split("{}")
        for name, stretch in reversed(list(zip(tool.params, stretches, strict=False))):
            is_telling = all(_names_one_thing(event.request.named_values[name]) for event in events)
            for type in (t for t in self._sources.types if is_telling or words.akin(noun_of(t), stretch)):
                within = shared_parameters(type, tool.path_template)
                address = Address(type, "path", name, (), within == len(paths.parameters(type)), within)
                if events and self._are_known(address, "", events):
                    effect: Effect = "delete" if tool.method == "DELETE" else "update"
                    yield WritePlan(tool.name, effect, address=address)

    def _at_collection_by_argument(self, tool: Tool, events: Sequence[Event]) -> Iterator[WritePlan]:
        """A write at or below a nested collection is about its entities before it is about their parent."""
        own = paths.outline(tool.path_template)
        for aim in self._by_argument(tool, events):
            outline = paths.outline(aim.type)
            if own[: len(outline)] == outline and len(tool.params) == outline.count("{}"):
                yield aim

    def _below_item(self, tool: Tool, events: Sequence[Event]) -> Iterator[WritePlan]:
        own = paths.outline(tool.path_template)
        for outline, address in self._item_addresses():
            if own[: len(outline)] == outline:
                name = tool.params[outline.count("{}") - 1]
                yield WritePlan(tool.name, "update", address=self._keyed(replace(address, name=name), events))

    def _by_argument(self, tool: Tool, events: Sequence[Event]) -> Iterator[WritePlan]:
        if not events:
            return
        first = events[0]
        ways: list[tuple[Address, str]] = []
        for type in self._sources.types:
            within = shared_parameters(type, tool.path_template)
            base = Address(type, in_collection=within == len(paths.parameters(type)), within=within)
            for name, value in first.request.query:
                prefix = _EQUALS if value.startswith(_EQUALS) else ""
                ways.append((replace(base, source="query", name=name, prefix=prefix), ""))
            for at, found in shapes.places(first.sent):
                ways += [(replace(base, source="body", name=name), at[1:]) for name in found]
        # A name that says which type it is of outranks one that merely fits.
        said = words.nouns(tool.path_template)
        ways.sort(key=lambda way: -len(words.nouns(way[0].type) & (said | words.nouns(way[0].name))))
        for address, wrapper in ways:
            if self._names_entities(tool, address, wrapper, events):
                query: dict[str, tuple[str, ...]] = {address.name: ()} if address.source == "query" else {}
                effect: Effect = "delete" if tool.method == "DELETE" else "update"
                yield WritePlan(tool.name, effect, address=address, wrapper=wrapper, query=query)

    def _names_entities(self, tool: Tool, address: Address, wrapper: str, events: Sequence[Event]) -> bool:
        noun = noun_of(address.type)
        akin = words.akin(noun, address.name) or (
            words.akin(noun, tool.path_template) and shapes.is_identity_like(address.name)
        )
        names = (
            n for event in events for n in addressing.asked(address, event.request, unwrapped(event, wrapper))
        )
        is_telling = akin or all(segments.form(name) == "opaque" for name in names)
        return is_telling and self._are_known(address, wrapper, events)

    def _are_known(self, address: Address, wrapper: str, events: Sequence[Event]) -> bool:
        """Whether each call names entities, and at least half only such as some read shows."""
        known = 0
        for event in events:
            names = addressing.asked(address, event.request, unwrapped(event, wrapper))
            keys = [self._history.resolve(address, name, event) for name in names]
            if not keys:
                return False
            known += all(key and any(s.fields for s in self._history.of(key)) for key in keys)
        return known * 2 >= len(events) > 0

    def _wrapper(self, aim: WritePlan, events: Sequence[Event]) -> str:
        """The one member that holds all the others in every call, if it is no field of the entity."""
        if events and all(type(event.sent) is list and len(event.sent) == 1 for event in events):
            return ONLY_ELEMENT if all(type(event.sent[0]) is dict for event in events) else ""
        bodies = [event.sent for event in events if type(event.sent) is dict and event.sent]
        fields = {name for s in self._history.of_type[aim.type] for name in s.fields or ()}
        for name in bodies[0] if bodies else ():
            wraps = all(type(body.get(name)) is dict for body in bodies) and name not in fields
            inner = {member for body in bodies for member in body[name]} if wraps else set()
            beside = {member for body in bodies for member in body if member != name}
            akin = name == "data" or words.akin(name, aim.type) or bool(inner & fields)
            if wraps and akin and not beside & fields:
                return str(name)
        return ""


def _may_make_a_copy(write: Write) -> bool:
    """An action below one entity that answers with another, which the call did not name."""
    call = write.event.request
    named = {*call.named_values.values(), *(exact.spell(v) for _, v in pointers.leaves(call.body))}
    is_below = bool(call.values) and not paths.ends_in_parameter(call.tool.path_template)
    return is_below and write.key is not None and write.key[2] not in named


def _nouns(template: str) -> frozenset[str]:
    """Less the words of the API's base, which all its routes share."""
    outline = paths.outline(template)
    return words.nouns("/".join(outline[segments.base_length(outline) :]))


def _names_one_thing(name: str) -> bool:
    """A random id or an address, which no entity of another type has by chance."""
    return segments.form(name) == "opaque" or "@" in name


def unwrapped(event: Event, wrapper: str) -> JsonObject:
    inner = pointers.get(event.sent, pointers.join([wrapper]) if wrapper else "")
    return inner if type(inner) is dict else {}
