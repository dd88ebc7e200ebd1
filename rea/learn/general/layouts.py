"""Finds the tools that nest fields or list entities as an object, and makes their calls plain."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from rea.learn import shapes
from rea.learn.timeline import Event, Timeline
from rea.model.model import Model
from rea.rules.layouts import Layout
from rea.values import exact, pointers, words
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT

_NESTS = ("attributes", "properties", "fields")
_BESIDE_A_NEST = frozenset(
    {"id", "key", "type", "link", "links", "self", "href", "relationships", "meta", "etag", "expand"}
)
_MOST_BODIES = 20  # that propose a layout; all must then bear it


def with_plain_bodies(model: Model, timeline: Timeline) -> Model:
    """Rewrites the timeline's successful calls, and gives the model the layouts that restore them."""
    replies, requests = {}, {}
    for tool in timeline.tools:
        events = [event for event in timeline.of_tool[tool.name] if event.ok and event.json is not ABSENT]
        if layout := _layout_of([event.json for event in events], may_be_keyed=not tool.changes_state):
            replies[tool.name] = layout
            for event in events:
                _flatten_reply(event, layout)
        sent = [e.sent for e in timeline.of_tool[tool.name] if e.ok and e.sent is not ABSENT]
        if tool.changes_state and (layout := _layout_of(sent, may_be_keyed=False)):
            requests[tool.name] = layout
            for event in timeline.of_tool[tool.name]:
                event.call = replace(event.request, body=layout.plain(event.sent))
    return replace(model, reply_layouts=replies, request_layouts=requests)


def _flatten_reply(event: Event, layout: Layout) -> None:
    event.json = layout.plain(event.json)
    event.response = replace(event.response, body=event.json) if event.response else None


def _layout_of(bodies: Sequence[Json], *, may_be_keyed: bool) -> Layout | None:
    """The first layout that gives back every body exactly."""
    proposed = (layout for body in bodies[:_MOST_BODIES] for layout in _proposals(body, may_be_keyed))
    for layout in dict.fromkeys(proposed):
        entities = [entity for body in bodies for entity in _entities(pointers.get(body, layout.pointer))]
        if layout.nest:
            beside = {name for entity in entities for name in entity if name != layout.nest}
            layout = replace(layout, outer=tuple(sorted(beside)))
        elif not all(type(one) is dict for entity in entities for one in entity.values()):
            continue
        if all(exact.same(layout.arranged(layout.plain(body)), body) for body in bodies):
            return layout
    return None


def _proposals(body: Json, may_be_keyed: bool) -> Iterator[Layout]:
    members = [] if shapes.is_entity(body) else [p for p in pointers.walk(body) if p[0].count("/") == 1]
    for at, found in [("", body), *(members if type(body) is dict else ())]:
        for entity in _entities(found)[:1]:
            yield from (Layout(at, nest=nest) for nest in _NESTS if _is_nested_in(nest, entity))
        if may_be_keyed and type(found) is dict and found:
            key, first = next(iter(found.items()))
            names = first if type(first) is dict else ()
            yield from (Layout(at, n) for n in names if first[n] == key and shapes.is_identity_like(n))


def _entities(found: Json) -> list[JsonObject]:
    return [one for one in (found if type(found) is list else [found]) if type(one) is dict]


def _is_nested_in(nest: str, entity: JsonObject) -> bool:
    beside = ["".join(words.words(name)) for name in entity if name != nest]
    return type(entity.get(nest)) is dict and bool(beside) and _BESIDE_A_NEST.issuperset(beside)
