"""How the starting states of several recordings bear on one another.

A later recording may start from the same data as the first, go on where the one before it ended, or have
data of its own. Nothing says which, so each possibility is held against what it shows, type by type.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from rea.learn.observations.observer import Write
from rea.learn.resources.stage import Resources
from rea.learn.resources.volatility import changed_fields
from rea.learn.state.start import Start
from rea.model.state import Entity, EntityType, Key
from rea.values import exact


@dataclass(frozen=True)
class Served:
    """The twin's starting state: the first recording's, with what the others add to it."""

    start: Start
    shown_by: dict[str, set[int]]  # by type: the recordings whose reads show this state
    same_data: set[int]  # the recordings of which nothing differs from it


@dataclass(frozen=True)
class _Comparison:
    """By type, how many entities of a recording's start agree with another state, and how many differ."""

    agreeing: Counter[str]
    differing: Counter[str]

    @property
    def is_other_data(self) -> bool:
        return self.differing.total() > self.agreeing.total()


def served_start(
    starts: Mapping[int, Start],
    types: Mapping[str, EntityType],
    resources: Resources,
    writes: Sequence[Write],
) -> Served:
    (first, served), *later = starts.items()
    shown_by, same_data = {type: {first} for type in types}, {first}
    for recording, own in later:
        found = _compare(own, served, _created(writes, {recording}), types)
        made_before = _created(writes, same_data) & own.entities.keys() - served.entities.keys()
        found.differing.update(key[0] for key in made_before)
        known = {key[0] for key in served.entities} | {type for type, _ in served.listed}
        reshaped = _reshaped_types(resources, served, own)
        taken = {
            type
            for type in types
            if type not in known
            or not (
                found.differing[type]
                or type in reshaped
                or (found.is_other_data and not found.agreeing[type])
            )
        }
        # If this recording goes on from an earlier one, what that one wrote is no longer as it was at first.
        written = {w.key for w in writes if w.event.recording < recording} if found.differing else set()
        held_tools = {document.tool for document in served.documents.values()}
        new_reads = {
            event.index
            for event in resources.timeline.of_recording[recording]
            if not event.is_write and resources.sources.by_tool[event.request.tool.name].type in taken
        }
        added = Start(
            {
                k: e
                for k, e in own.entities.items()
                if k[0] in taken and (k not in written or k[0] not in known)
            },
            {p: d for p, d in own.documents.items() if not found.is_other_data or d.tool not in held_tools},
            tuple(
                pair for pair in own.listed if pair[0] in taken and not (pair[0] in known and found.differing)
            ),
            own.reads & new_reads,
            own.early_lists & new_reads,
        )
        served = _filled(served, added, served.reads | added.reads, served.early_lists | added.early_lists)
        for type in taken:
            shown_by[type].add(recording)
        if not found.differing:
            same_data.add(recording)
    return Served(served, shown_by, same_data)


def completed(
    own: Start,
    recording: int,
    bases: Sequence[Start],
    types: Mapping[str, EntityType],
    writes: Sequence[Write],
) -> Start:
    """A later recording's start, with what it never read taken from the states that fit it best."""
    compared = [(base, _compare(own, base, _created(writes, {recording}), types)) for base in bases]
    fitting = [(base, found) for base, found in compared if found.agreeing and not found.is_other_data]
    if not fitting:
        return own
    fewest = min(found.differing.total() for _, found in fitting)
    best = [(base, found) for base, found in fitting if found.differing.total() == fewest]
    (base, _), *others = best
    # Where two states fit equally, only what they have in common is known.
    differing = {type for _, found in best for type in found.differing}
    disputed = {
        key
        for other, _ in others
        for key in base.entities.keys() | other.entities.keys()
        if not _agree(base.entities.get(key), other.entities.get(key), types)
    }
    incomplete = {key[:2] for key in disputed}
    common = Start(
        {key: one for key, one in base.entities.items() if key[0] not in differing and key not in disputed},
        {
            path: document
            for path, document in base.documents.items()
            if all(
                path in o.documents and exact.same(o.documents[path].value, document.value) for o, _ in others
            )
        },
        tuple(pair for pair in base.listed if pair[0] not in differing and pair not in incomplete),
    )
    return _filled(own, common, own.reads, own.early_lists)


def _created(writes: Sequence[Write], recordings: Collection[int]) -> set[Key]:
    """The entities whose first write in one of these recordings made them."""
    first = {(w.event.recording, w.key): w for w in reversed(writes) if w.event.recording in recordings}
    return {write.key for write in first.values() if write.key and write.effect == "create"}


def _compare(own: Start, base: Start, created: set[Key], types: Mapping[str, EntityType]) -> _Comparison:
    found = _Comparison(Counter(), Counter())
    own_lists, base_lists = set(own.listed), set(base.listed)
    for key in own.entities.keys() | base.entities.keys():
        ours, theirs = own.entities.get(key), base.entities.get(key)
        if ours and theirs:
            (found.agreeing if _agree(ours, theirs, types) else found.differing)[key[0]] += 1
        elif (ours and key[:2] in base_lists) or (theirs and (key[:2] in own_lists or key in created)):
            found.differing[key[0]] += 1
    return found


def _agree(a: Entity | None, b: Entity | None, types: Mapping[str, EntityType]) -> bool:
    if a is None or b is None:
        return False
    # A list may show a field in a form of its own, and only one of the two may have been read as an item.
    forms = [[one.fields, *(one.fields | own for own in one.view_fields.values())] for one in (a, b)]
    changed = set.intersection(*(changed_fields(ours, theirs) for ours in forms[0] for theirs in forms[1]))
    return changed <= set(types[a.type].volatile_fields)


def _reshaped_types(resources: Resources, served: Start, own: Start) -> set[str]:
    """Those of which one call shows other fields in the two, as after an upgrade of the application."""
    found = set()
    for type, sightings in resources.history.of_type.items():
        earlier = {(s.key, s.read.line.request): s.fields for s in sightings if s.read.index in served.reads}
        for seen in (seen for seen in sightings if seen.fields and seen.read.index in own.reads):
            before = earlier.get((seen.key, seen.read.line.request))
            if before and seen.fields and before.keys() != seen.fields.keys():
                found.add(type)
    return found


def _filled(own: Start, other: Start, reads: frozenset[int], early_lists: frozenset[int]) -> Start:
    """The first state, with the entities, fields and documents that only the other has."""
    # A collection stands in the order of whichever state has the whole of it.
    ordering = set(other.listed) - set(own.listed)
    keys = [*(key for key in other.entities if key[:2] in ordering), *own.entities, *other.entities]
    entities = {key: _merged(own.entities.get(key), other.entities.get(key)) for key in dict.fromkeys(keys)}
    documents = own.documents | {
        path: one for path, one in other.documents.items() if path not in own.documents
    }
    return Start(entities, documents, tuple(dict.fromkeys([*own.listed, *other.listed])), reads, early_lists)


def _merged(own: Entity | None, other: Entity | None) -> Entity:
    if own is None or other is None:
        found = own or other
        assert found
        return found
    # Of two values, the one that a view is known to differ from is the entity's own.
    restyled = {name for shown in other.view_fields.values() for name in shown}
    restyled -= {name for shown in own.view_fields.values() for name in shown}
    return replace(
        own,
        fields=own.fields | {n: v for n, v in other.fields.items() if n not in own.fields or n in restyled},
        view_fields=other.view_fields | own.view_fields,
        record_ordinals=tuple(sorted({*own.record_ordinals, *other.record_ordinals})),
    )
