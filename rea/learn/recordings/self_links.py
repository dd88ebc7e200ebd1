"""Entities that show their id only at the end of a link to themselves."""

from collections.abc import Iterator, Sequence
from urllib.parse import urlsplit

from rea.learn.recordings import shapes
from rea.learn.recordings.timeline import Event, Timeline
from rea.rules.layouts import LINKED_ID, Layout
from rea.values import paths, pointers, words
from rea.values.exact import Json

_DEEPEST = 4


def self_link_layouts(timeline: Timeline) -> dict[str, Layout]:
    """By tool, for those whose every answer holds such entities."""
    answers = {
        tool.name: [e for e in timeline.of_tool[tool.name] if e.ok and type(e.json) in (dict, list)]
        for tool in timeline.tools
    }
    items = (t for t in timeline.tools if t.method == "GET" and paths.ends_in_parameter(t.path_template))
    links = [(link, t.path_template) for t in items if (link := _link_to_itself(answers[t.name]))]
    layouts = {}
    for tool in timeline.tools:
        bodies = [event.json for event in answers[tool.name]]
        # An entity also has links to others; its own is the one nearest to the tool's path.
        own = set(paths.outline(tool.path_template)) - {"{}"}
        nearest = sorted(links, key=lambda link: -len(own.intersection(paths.outline(link[1]))))
        for link, template in nearest[:1]:
            if (at := _place_of_entities(bodies, link, template)) is not None:
                layouts[tool.name] = Layout(at, id_link=link)
    return layouts


def _link_to_itself(reads: Sequence[Event]) -> str | None:
    """The pointer, within the entity, at which every read repeats its own path."""
    asked = ((read.request.values[-1:], read.json) for read in reads)
    repeating = [name for names, body in asked for _, name in shapes.repeats(names, body)]
    # A small number may equal the id of another entity by chance.
    if not reads or any(name in words.IDENTITY_NAMES for name in repeating):
        return None
    if repeating and not all(read.request.values[-1].isdecimal() for read in reads):
        return None
    for at, entity in shapes.places(reads[0].json):
        for link in (link for link, _ in pointers.leaves(entity) if link.count("/") < _DEEPEST):
            if all(_path_of(pointers.get(r.json, at + link)) == r.record.path.rstrip("/") for r in reads):
                return link
    return None


def _path_of(link: Json) -> str:
    try:
        return urlsplit(link).path.rstrip("/") if type(link) is str else ""
    except ValueError:
        return ""


def _place_of_entities(bodies: Sequence[Json], link: str, template: str) -> str | None:
    for at in _places(bodies):
        found = (one for body in bodies if (one := pointers.get(body, at)) is not pointers.ABSENT)
        entities = [entity for one in found for entity in (one if type(one) is list else [one])]
        if entities and all(
            paths.match(template, _path_of(pointers.get(entity, link))) and LINKED_ID not in entity
            for entity in entities
        ):
            return at
    return None


def _places(bodies: Sequence[Json]) -> Iterator[str]:
    yield ""
    yield from (at for at, _ in pointers.walk(bodies[0] if bodies else None) if at.count("/") < 3)
