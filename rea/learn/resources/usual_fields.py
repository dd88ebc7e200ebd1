"""Which sightings show an entity as its tool usually does, and not as a query changed it."""

import dataclasses
from collections import Counter
from collections.abc import Sequence

from rea.learn.resources.history import Sighting
from rea.learn.resources.sources import Source
from rea.model.state import Key
from rea.rules.queries.projection import names_in


def without_unusual_values(sightings: Sequence[Sighting]) -> list[Sighting]:
    """A query may blank a field or echo itself in one, so it only adds to what plainer reads show."""
    shown = [sighting for sighting in sightings if sighting.fields]
    sources = {sighting.tool: sighting.source for sighting in shown}.values()
    usual = {
        id(s): s
        for source in sources
        for s in usual_sightings(source, [s for s in shown if s.source is source])
    }
    plain = {(s.tool, s.key) for s in shown if not s.read.has_arguments}
    usual = {at: s for at, s in usual.items() if (s.tool, s.key) not in plain or not s.read.has_arguments}
    known: dict[Key, set[str]] = {}
    for sighting in usual.values():
        known.setdefault(sighting.key, set()).update(sighting.fields or ())

    def news(sighting: Sighting) -> Sighting:
        held = known.get(sighting.key, ())
        fields = {name: value for name, value in (sighting.fields or {}).items() if name not in held}
        return dataclasses.replace(sighting, fields=fields)

    return [s if not s.fields or id(s) in usual else news(s) for s in sightings]


def usual_sightings(source: Source, sightings: Sequence[Sighting]) -> list[Sighting]:
    """Those that show the tool's usual fields; a query may ask for fewer, or for more."""
    by_query: dict[object, list[Sighting]] = {}
    for sighting in sightings:
        if not source.restyled_by(sighting.read):
            by_query.setdefault(source.options_of(sighting.read), []).append(sighting)
    if not by_query:
        return []
    counts = Counter({query: len({s.read.index for s in group}) for query, group in by_query.items()})
    main = by_query.get(((), b"")) or by_query[counts.most_common(1)[0][0]]
    names_in_main = [set(sighting.fields or ()) for sighting in main]
    ever, always = set.union(*names_in_main), set.intersection(*names_in_main)
    first_in_main = {sighting.key: sighting.fields or {} for sighting in reversed(main)}

    def has_changed(sighting: Sighting) -> bool:
        fields = sighting.fields or {}
        return any(fields.get(name, value) != value for name, value in first_in_main[sighting.key].items())

    def is_alike(group: list[Sighting]) -> bool:
        names = [set(sighting.fields or ()) for sighting in group]
        adds, lacks = set.intersection(*names) - ever, always - set.union(*names)
        if source.shape == "item":
            return not adds and not lacks
        call = group[0].read.request
        if not adds.isdisjoint(names_in([value for _, value in call.query])):
            return False
        if adds and any(sighting.key in first_in_main and not has_changed(sighting) for sighting in group):
            return False
        is_projection = call.asks_for_some_fields
        may_lack = 0 if is_projection else _LACKING_SHARE * len(always)
        return len(adds) <= _MOST_ADDED and len(lacks) <= may_lack

    alike = {id(s) for group in by_query.values() if group is main or is_alike(group) for s in group}
    return [sighting for sighting in sightings if id(sighting) in alike]


_MOST_ADDED = 2


_LACKING_SHARE = 1 / 4
