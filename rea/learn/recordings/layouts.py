"""Finds the tools that arrange entities in a way of their own, and makes their calls plain."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from rea.learn.hints.envelopes import BESIDE_A_NEST, FIELD_NESTS, NESTS
from rea.learn.hints.fields import says_modified
from rea.learn.recordings import shapes
from rea.learn.recordings.self_links import self_link_layouts
from rea.learn.recordings.timeline import Event, Timeline
from rea.model.model import Model
from rea.model.tools import Tool
from rea.rules import relationships
from rea.rules.layouts import PLAIN, Layout, Part
from rea.values import paths, pointers, words
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT

_SETTING = ("replace", "add")
_MOST_BESIDE = 4
_MOST_BODIES = 20  # that propose a layout; all must then bear it


@dataclass(frozen=True)
class Layouts:
    """By tool. The later stages see plain bodies, and the engine arranges them again."""

    requests: dict[str, Layout]
    replies: dict[str, Layout]

    def plain(self, event: Event) -> Event:
        tool = event.call.tool.name if event.call else ""
        if layout := self.requests.get(tool):
            event = dataclasses.replace(event, call=replace(event.request, body=layout.plain(event.sent)))
        if (layout := self.replies.get(tool)) and event.ok and event.json is not ABSENT:
            event = event.answering(layout.plain(event.json))
        return event

    def installed_in(self, model: Model, parts: Mapping[str, tuple[Part, ...]]) -> Model:
        """`parts` are what each tool's answers leave out of nested objects."""
        cut = {tool: replace(self.replies.get(tool, PLAIN), parts=found) for tool, found in parts.items()}
        return replace(model, request_layouts=self.requests, reply_layouts=self.replies | cut)


def find_layouts(timeline: Timeline) -> Layouts:
    singles = _single_places(timeline)
    found = {tool.name: _reply_layout(tool, timeline, singles[tool.name]) for tool in timeline.tools}
    replies = self_link_layouts(timeline) | _sharing({name: one for name, one in found.items() if one})
    nests = {nest for layout in replies.values() for nest in layout.nests}
    requests = {}
    for tool in timeline.tools:
        sent = [event.sent for event in timeline.of_tool[tool.name] if event.ok and event.sent is not ABSENT]
        places = singles[tool.name] if all(type(body) is dict and len(body) == 1 for body in sent) else set()
        layout = _patch(sent) or _single(sent, places) or _layout_of(sent, may_be_keyed=False)
        # What no answer treats as a nest is a field like any other.
        if tool.changes_state and layout and layout.nests.keys() <= nests:
            requests[tool.name] = _with_relations(layout, tool, replies)
    return Layouts(requests, replies)


def _with_relations(layout: Layout, tool: Tool, replies: Mapping[str, Layout]) -> Layout:
    """A request may send any relationship that its answer shows."""
    shown = replies[tool.name].relations if tool.name in replies and layout.nests else {}
    outer = (*layout.outer, relationships.RELATIONSHIPS) if shown else layout.outer
    return replace(layout, relations=shown | layout.relations, outer=tuple(dict.fromkeys(outer)))


def _single_places(timeline: Timeline) -> dict[str, set[str]]:
    """By tool: where the item reads of the collection that it is in or below have their one entity."""
    found = {
        paths.outline(tool.path_template)[:-1]: at
        for tool in timeline.tools
        if (at := _place_of_a_single_item(tool, timeline))
    }
    outlines = {tool.name: paths.outline(tool.path_template) for tool in timeline.tools}
    return {
        name: {at for collection, at in found.items() if outline[: len(collection)] == collection}
        for name, outline in outlines.items()
    }


def _place_of_a_single_item(tool: Tool, timeline: Timeline) -> str | None:
    """Where a read answers with an array of just the entity that its path names."""
    reads = [read for read in timeline.of_tool[tool.name] if read.ok and read.json is not ABSENT]
    if tool.method != "GET" or not reads or not paths.ends_in_parameter(tool.path_template):
        return None
    at = shapes.list_pointer(reads[0].json)
    if not at or not _single([read.json for read in reads], {at}):
        return None
    proof = shapes.prove_identity([(r.request.values[-1:], pointers.get(r.json, at)) for r in reads])
    return at if proof and proof[1] in words.IDENTITY_NAMES else None


def _single(bodies: Sequence[Json], places: set[str]) -> Layout | None:
    for at in sorted(places) if bodies else ():
        found = [pointers.get(body, at) for body in bodies]
        if all(type(one) is list and list(map(type, one)) == [dict] for one in found):
            *envelope, name = pointers.split(at)
            # The later stages look for an entity no deeper than in a member of the body.
            place = Layout(pointers.join(envelope), inside=name) if envelope else Layout(at)
            nested = replace(_nested(at, found) or place, pointer=place.pointer, inside=place.inside)
            ways = (replace(way, single=True) for way in (nested, place, Layout(at)))
            return next((way for way in ways if all(map(way.fits, bodies))), None)
    return None


def _reply_layout(tool: Tool, timeline: Timeline, singles: set[str]) -> Layout | None:
    bodies = [event.json for event in timeline.of_tool[tool.name] if event.ok and event.json is not ABSENT]
    if (tool.changes_state or _place_of_a_single_item(tool, timeline)) and (
        single := _single(bodies, singles)
    ):
        return single
    is_about_one = tool.changes_state or paths.ends_in_parameter(tool.path_template)
    if is_about_one and (wrapped := _inside(bodies) or _among_related(bodies, tool)):
        return wrapped
    outline = paths.outline(tool.path_template)
    is_written_whole = any(
        other.method in ("PUT", "PATCH") and paths.outline(other.path_template) == outline
        for other in timeline.tools
    )
    may_be_keyed = not (tool.changes_state or is_written_whole)
    return (
        _layout_of(bodies, may_be_keyed=may_be_keyed)
        or (_keyed_by_item_ids(bodies, outline, timeline) if may_be_keyed else None)
        or _wrapped_rows(bodies, tool)
    )


def _inside(bodies: Sequence[Json]) -> Layout | None:
    """An entity in two envelopes, as in `{"data": {"note": {...}}}`."""
    for at in _places(bodies[0])[1:] if bodies and not shapes.locate(bodies[0], "id") else ():
        found = [pointers.get(body, at) for body in bodies]
        if all(type(one) is dict and len(one) == 1 and one.keys() == found[0].keys() for one in found):
            (name,) = found[0]
            if all(shapes.is_entity(one[name]) for one in found):
                return Layout(at, inside=name)
    return None


def _among_related(bodies: Sequence[Json], tool: Tool) -> Layout | None:
    """The same with more beside it, as in `{"data": {"note": {...}, "comments": [...]}}`."""
    for at in _places(bodies[0])[1:] if bodies and not shapes.locate(bodies[0], "id") else ():
        found = [pointers.get(body, at) for body in bodies]
        if all(_own_member(one, tool) for one in found):
            (nest,) = pointers.split(at)
            outer = tuple(dict.fromkeys(name for body in bodies for name in body if name != nest))
            layout = Layout(
                "", nests={nest: tuple(dict.fromkeys(n for one in found for n in one))}, outer=outer
            )
            return layout if all(map(layout.fits, bodies)) else None
    return None


def _wrapped_rows(bodies: Sequence[Json], tool: Tool) -> Layout | None:
    """Rows that each have a wrapper, as in `[{"note": {...}}]`, and perhaps related values beside it."""
    at = next(filter(lambda at: at is not None, map(shapes.list_pointer, bodies)), None)
    if at is None or any(type(pointers.get(body, at)) is not list for body in bodies):
        return None
    rows = [row for body in bodies for row in pointers.get(body, at)]
    wrappers = {_own_member(row, tool) for row in rows}
    if len(wrappers) != 1 or not (wrapper := wrappers.pop()):
        return None
    names = tuple(dict.fromkeys(name for row in rows for name in row[wrapper]))
    outer = tuple(dict.fromkeys(name for row in rows for name in row if name != wrapper))
    layout = Layout(at, nests={wrapper: names}, outer=outer)
    return layout if all(map(layout.fits, bodies)) else None


def _own_member(wrapper: Json, tool: Tool) -> str:
    """The member that holds the entity: the only one, or that which is named as the tool's resource is."""
    if type(wrapper) is not dict or shapes.is_entity(wrapper):
        return ""
    nouns = [words.nouns(segment) for segment in paths.outline(tool.path_template) if segment != "{}"]
    held = (name for name, member in wrapper.items() if shapes.is_entity(member))
    return next((name for name in held if len(wrapper) == 1 or words.nouns(name) in nouns[-1:]), "")


def _keyed_by_item_ids(bodies: Sequence[Json], outline: tuple[str, ...], timeline: Timeline) -> Layout | None:
    """An object whose members' names are the ids that the path below it was asked for."""
    below = (
        t for t in timeline.tools if t.method == "GET" and paths.outline(t.path_template) == (*outline, "{}")
    )
    reads = [read for tool in below for read in timeline.of_tool[tool.name] if read.ok]
    asked = {read.request.values[-1] for read in reads}
    proof = shapes.prove_identity([(read.request.values[-1:], read.json) for read in reads])
    for at in _places(bodies[0]) if bodies and asked else ():
        found = [pointers.get(body, at) for body in bodies]
        layout = Layout(at, keyed_by=proof[1] if proof else "id", key_only=True)
        if _are_maps(found) and any(asked & one.keys() for one in found) and all(map(layout.fits, bodies)):
            return layout
    return None


def _sharing(layouts: dict[str, Layout]) -> dict[str, Layout]:
    """A field that a tool never showed stands where the other tools with the same nests have it."""
    shared = {}
    for tool, layout in layouts.items():
        homes: dict[str, str] = {}
        for other in (layout, *(one for one in layouts.values() if one.nests.keys() == layout.nests.keys())):
            for nest, names in {"": other.outer, **other.nests}.items():
                homes |= {name: nest for name in names if name not in homes}
        at = {nest: tuple(n for n, home in homes.items() if home == nest) for nest in ("", *layout.nests)}
        shared[tool] = replace(layout, outer=at.pop(""), nests=at)
    return shared


def _layout_of(bodies: Sequence[Json], *, may_be_keyed: bool) -> Layout | None:
    """The first layout that gives back every body exactly."""
    for at in dict.fromkeys(at for body in bodies[:_MOST_BODIES] for at in _places(body)):
        found = [pointers.get(body, at) for body in bodies]
        for layout in (_nested(at, found), _keyed(at, found) if may_be_keyed else None):
            if layout and all(map(layout.fits, bodies)):
                return layout
    return None


def _patch(bodies: Sequence[Json]) -> Layout | None:
    """Calls with other steps, such as `remove`, stay as they are, and so are not modelled."""
    setting = [body for body in bodies if body and Layout("", patch_operations=_SETTING).fits(body)]
    used = {step["op"] for body in setting for step in body}
    return Layout("", patch_operations=tuple(op for op in _SETTING if op in used)) if used else None


def _places(body: Json) -> list[str]:
    is_an_envelope = type(body) is dict and not shapes.is_entity(body)
    return ["", *(pointers.join([name]) for name in (body if is_an_envelope else ()))]


def _are_maps(found: Sequence[Json]) -> bool:
    return all(type(one) is dict and all(type(e) is dict for e in one.values()) for one in found)


def _keyed(at: str, found: Sequence[Json]) -> Layout | None:
    if not _are_maps(found):
        return None
    key, entity = next((pair for one in found for pair in one.items()), ("", {}))
    names = (name for name, value in entity.items() if value == key and shapes.is_identity_like(name))
    return next((Layout(at, keyed_by=name) for name in names), None)


def _nested(at: str, found: Sequence[Json]) -> Layout | None:
    entities = [e for one in found for e in (one if type(one) is list else [one]) if type(e) is dict]
    outer = dict.fromkeys(name for entity in entities for name in entity)
    nests: dict[str, tuple[str, ...]] = {}
    for nest in (nest for nest in NESTS if nest in outer):
        held = [entity[nest] for entity in entities if nest in entity]
        names = tuple(dict.fromkeys(name for one in held if type(one) is dict for name in one))
        taken = {*outer, *(name for others in nests.values() for name in others)}
        if names and all(type(one) is dict for one in held) and taken.isdisjoint(names):
            nests[nest] = names
    beside = tuple(name for name in outer if name not in nests)
    if not nests or not _hold_the_fields(nests, beside, entities):
        return None
    keeps_empty = all(nests.keys() <= entity.keys() for entity in entities)
    return Layout(at, "", nests, beside, keeps_empty, relations=relationships.types_in(entities))


def _hold_the_fields(
    nests: dict[str, tuple[str, ...]], beside: Sequence[str], entities: Sequence[JsonObject]
) -> bool:
    """Whether the nests hold an entity's own fields, and are neither fields themselves nor an envelope's."""
    others = [name for name in beside if "".join(words.words(name)) not in BESIDE_A_NEST]
    if beside and not others and FIELD_NESTS & nests.keys():
        return True
    inner = [name for names in nests.values() for name in names]
    is_thin = len(others) <= _MOST_BESIDE and not any(
        type(entity.get(name)) in (dict, list) and entity[name]
        for entity in entities
        for name in others
        if name not in NESTS
    )
    is_named_inside = not shapes.is_entity(entities[0]) and any(map(words.names_identity, inner))
    has_own_clock = shapes.is_entity(entities[0]) and any(map(says_modified, inner))
    return is_thin and (has_own_clock or (is_named_inside and len(nests) > 1))
