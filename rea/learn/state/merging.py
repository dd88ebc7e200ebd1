"""One entity for each collection and identity, from all its initial sightings."""

from collections.abc import Sequence

from msgspec.structs import replace

from rea.learn.hints.paging import names_position, role_by_name
from rea.learn.recordings.pagination import is_count
from rea.learn.recordings.timeline import Event
from rea.learn.resources.history import Sighting
from rea.model.state import Entity, Key
from rea.values import clocks, exact
from rea.values.clocks import ClockFormat
from rea.values.exact import JsonObject


def latest_of_each_line(reads: Sequence[Event]) -> list[Event]:
    """In the order in which the lines were first requested."""
    return list({read.line: read for read in reads}.values())


def merge(sightings: Sequence[Sighting], volatile: set[str]) -> list[Entity]:
    by_key: dict[Key, list[Sighting]] = {key: [] for key in _listed_order(sightings)}
    for sighting in sightings:
        by_key[sighting.key].append(sighting)
    return [_merged(key, seen, volatile) for key, seen in by_key.items() if seen[-1].fields is not None]


def _listed_order(sightings: Sequence[Sighting]) -> list[Key]:
    """The fullest list sets the order, its pages taken together; a plain call's, where two are as full."""
    listed: dict[Event, list[Key]] = {}
    for sighting in sightings:
        if sighting.source.shape == "list":
            listed.setdefault(sighting.read, []).append(sighting.key)
    walks: dict[object, list[Event]] = {}
    for read in sorted(listed, key=lambda read: (_page_position(read), read.index)):
        others = tuple(pair for pair in read.line.query if not names_position(pair[0]))
        walks.setdefault(read.line._replace(query=others), []).append(read)

    def preference(pages: list[Event]) -> tuple[bool, int, bool, int]:
        first = pages[0]
        reorders = any("sort" in name.lower() or "order" in name.lower() for name, _ in first.request.query)
        shown = {key for read in pages for key in listed[read]}
        return reorders, -len(shown), first.has_arguments, -first.index

    ordered = (
        key for pages in sorted(walks.values(), key=preference) for read in pages for key in listed[read]
    )
    return list(dict.fromkeys([*ordered, *(sighting.key for sighting in sightings)]))


def _page_position(read: Event) -> int:
    """Pages that a token leads to have none, and were read in their order."""
    counted = (text for name, text in read.request.query if role_by_name(name) in ("offset", "page"))
    return next((int(text) for text in counted if is_count(text)), 0)


def _merged(key: Key, sightings: list[Sighting], volatile: set[str]) -> Entity:
    shown: dict[str, JsonObject] = {}
    fields: JsonObject = {}
    for sighting in sorted(sightings, key=lambda s: s.source.shape == "item"):
        shown[sighting.tool] = shown.get(sighting.tool, {}) | (sighting.fields or {})
        fields |= sighting.fields or {}
    for sighting in sightings:
        fields |= {name: value for name, value in (sighting.fields or {}).items() if name in volatile}
    ordinals = tuple(sorted({s.read.record.ordinal for s in sightings if s.fields}))
    return Entity(*key, fields, _own_forms(shown, fields, volatile), ordinals)


def _own_forms(shown: dict[str, JsonObject], fields: JsonObject, volatile: set[str]) -> dict[str, JsonObject]:
    """By tool, what it showed otherwise than the entity holds it."""
    steady = fields.keys() - volatile
    return {
        tool: own
        for tool, values in shown.items()
        if (own := {n: v for n, v in values.items() if n in steady and not exact.same(v, fields[n])})
    }


def filled(own: Entity, other: Entity, sightings: Sequence[Sighting], volatile: set[str]) -> Entity:
    """With what another recording of the same data shows. Its sightings come first, so `own`'s prevail."""
    as_item: JsonObject = {}
    shown = dict(other.view_fields)
    for sighting in sightings:
        steady = {name: value for name, value in (sighting.fields or {}).items() if name not in volatile}
        shown[sighting.tool] = shown.get(sighting.tool, {}) | steady
        as_item |= steady if sighting.source.shape == "item" else {}
    fields = own.fields | {name: value for name, value in other.fields.items() if name not in own.fields}
    fields |= {name: value for name, value in as_item.items() if name in fields}
    ordinals = tuple(sorted({*own.record_ordinals, *other.record_ordinals}))
    return replace(
        own, fields=fields, view_fields=_own_forms(shown, fields, volatile), record_ordinals=ordinals
    )


def clock_formats(shown: Sequence[tuple[JsonObject, JsonObject]]) -> dict[str, ClockFormat]:
    """From pairs of what a view showed and what is stored: the clocks that it always spells otherwise."""
    spellings: dict[str, set[ClockFormat]] = {}
    respelled: set[str] = set()
    as_stored: set[str] = set()
    for seen, stored in shown:
        for name, value in seen.items():
            if exact.same(value, stored.get(name)):
                if value is not None:
                    as_stored.add(name)
            elif reading := clocks.read(value):
                spellings.setdefault(name, set()).add(reading.format)
                if clocks.same_instant(value, stored.get(name)):
                    respelled.add(name)
    return {
        name: spellings[name].pop() for name in sorted(respelled - as_stored) if len(spellings[name]) == 1
    }
