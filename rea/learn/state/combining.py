"""How the starting states of several recordings bear on one another.

A later recording may start from the same data as the first, go on where the one before it ended, or have
data of its own. Nothing says which, so each possibility is held against what it shows, type by type.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from msgspec import structs

from rea.learn.observations.observer import Write
from rea.learn.resources.stage import Resources
from rea.learn.resources.volatility import are_stamps, changed_fields
from rea.learn.state import merging
from rea.learn.state.start import Start
from rea.model.state import Entity, EntityType, Key
from rea.values import exact
from rea.values.exact import JsonObject


@dataclass(frozen=True)
class Served:
    """The twin's starting state: the first recording's, with what the others add to it."""

    start: Start
    shown_by: dict[str, set[int]]  # by type: the recordings whose reads show this state
    same_data: set[int]  # the recordings of which nothing differs from it


@dataclass(frozen=True)
class _Comparison:
    """The entities of a recording's start that agree with another state, and those that differ from it."""

    agreeing: set[Key]
    differing: set[Key]
    restamped: set[tuple[str, str]] = field(default_factory=set)  # each a type and a field

    @property
    def is_other_data(self) -> bool:
        return len(self.differing) > len(self.agreeing)

    def of_type(self, type: str) -> "_Comparison":
        agreeing, differing = ({k for k in keys if k[0] == type} for keys in (self.agreeing, self.differing))
        return _Comparison(agreeing, differing)


def served_start(
    starts: Mapping[int, Start],
    types: Mapping[str, EntityType],
    resources: Resources,
    writes: Sequence[Write],
) -> Served:
    (first, served), *later = starts.items()
    shown_by, same_data = {type: {first} for type in types}, {first}
    for recording, own in later:
        found = _compare(own, served, recording, writes, types)
        made_before = _created(_writes_in(same_data, writes)).keys() & own.entities.keys()
        found.differing.update(made_before - served.entities.keys())
        known = {key[0] for key in served.entities} | {type for type, _ in served.listed}
        alike = {key[0] for key in found.agreeing} if found.is_other_data else set(types)
        alike -= {key[0] for key in found.differing} | _reshaped_types(resources, served, own)
        taken = alike | (types.keys() - known)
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
            reads=own.reads & new_reads,
            early_lists=own.early_lists & new_reads,
            hidden=own.hidden,
            unhidden=frozenset(pair for pair in own.unhidden if pair[0] in taken and not found.differing),
            sightings=own.sightings,
        )
        served = _filled(served, _without(added, found.restamped), types)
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
    compared = [(base, _compare(own, base, recording, writes, types)) for base in bases]
    fitting = [(base, found) for base, found in compared if not found.is_other_data]
    if not fitting:
        return own
    fewest = min(len(found.differing) for _, found in fitting)
    best = [(base, found) for base, found in fitting if len(found.differing) == fewest]
    (base, _), *others = best
    # Where two states fit equally, only what they have in common is known.
    differing = {type for _, found in best for type in types if found.of_type(type).is_other_data}
    disputed = {
        key
        for other, _ in others
        for key in base.entities.keys() | other.entities.keys()
        if not _agree(base.entities.get(key), other.entities.get(key), types)
    }
    disputed.update(*(found.differing for _, found in best))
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
        sightings=base.sightings,
    )
    return _filled(own, _without(common, set().union(*(found.restamped for _, found in best))), types)


def _without(start: Start, fields: Collection[tuple[str, str]]) -> Start:
    """Less these fields, each with its type."""

    def rest(key: Key, values: JsonObject) -> JsonObject:
        return {name: value for name, value in values.items() if (key[0], name) not in fields}

    if not fields:
        return start
    entities = {
        key: structs.replace(
            one,
            fields=rest(key, one.fields),
            view_fields={tool: rest(key, own) for tool, own in one.view_fields.items()},
        )
        for key, one in start.entities.items()
    }
    sightings = {
        key: [replace(one, fields=one.fields and rest(key, one.fields)) for one in seen]
        for key, seen in start.sightings.items()
    }
    return replace(start, entities=entities, sightings=sightings)


def _created(writes: Sequence[Write]) -> dict[Key, Entity]:
    """The entities whose first write in a recording was a create, as it left them."""
    first = {(write.event.recording, write.key): write for write in reversed(writes)}
    creates = (write for write in first.values() if write.effect == "create")
    return {write.key: Entity(*write.key, write.after or {}) for write in creates if write.key}


def _writes_in(recordings: Collection[int], writes: Sequence[Write]) -> list[Write]:
    return [write for write in writes if write.event.recording in recordings]


def _compare(
    own: Start, base: Start, recording: int, writes: Sequence[Write], types: Mapping[str, EntityType]
) -> _Comparison:
    """`own` is the start of that recording."""
    own_writes, earlier = _writes_in({recording}, writes), dict[Key | None, list[Write]]()
    for write in _writes_in(range(recording), writes):
        earlier.setdefault(write.key, []).append(write)
    created, written = _created(own_writes), {write.key for write in own_writes}
    hidden = own.hidden | base.hidden
    found = _Comparison(set(), base.lacks(own.entities.keys() - base.entities.keys(), hidden))
    found.differing.update(own.lacks(base.entities.keys() - own.entities.keys() - written, hidden))
    for key, theirs in base.entities.items():
        # A create may answer with an entity that is already there.
        if ours := own.entities.get(key) or created.get(key):
            changed = _changed(ours, theirs, types)
            was_put_away = key in earlier and key in own.hidden and key not in base.hidden
            if was_put_away or (
                changed and not _is_seeded_again(ours, theirs, changed, earlier.get(key, ()))
            ):
                found.differing.add(key)
            else:
                found.agreeing.add(key)
                found.restamped.update((key[0], name) for name in changed)
    return found


def _is_seeded_again(ours: Entity, theirs: Entity, changed: set[str], earlier: Sequence[Write]) -> bool:
    """Whether only times and hashes differ, beside some text that agrees, and no earlier write left them."""
    alike = (ours.fields[name] for name in ours.fields.keys() & theirs.fields.keys() - changed)
    return any(type(value) is str and value for value in alike) and all(
        are_stamps(ours.fields[name], theirs.fields[name])
        and all(are_stamps(ours.fields[name], (write.after or {}).get(name)) for write in earlier)
        for name in changed
    )


def _agree(a: Entity | None, b: Entity | None, types: Mapping[str, EntityType]) -> bool:
    return a is not None and b is not None and not _changed(a, b, types)


def _changed(a: Entity, b: Entity, types: Mapping[str, EntityType]) -> set[str]:
    # A list may show a field in a form of its own, and only one of the two may have been read as an item.
    forms = [[one.fields, *(one.fields | own for own in one.view_fields.values())] for one in (a, b)]
    changed = set.intersection(*(changed_fields(ours, theirs) for ours in forms[0] for theirs in forms[1]))
    return (changed & a.fields.keys() & b.fields.keys()) - set(types[a.type].volatile_fields)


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


def _filled(own: Start, other: Start, types: Mapping[str, EntityType]) -> Start:
    """The first state, with the entities, fields and documents that only the other has."""
    # A collection stands in the order of whichever state has the whole of it.
    lacking = {key[:2] for key in other.entities.keys() - own.entities.keys()}
    ordering = set(other.listed) - (set(own.listed) - lacking)
    keys = [*(key for key in other.entities if key[:2] in ordering), *own.entities, *other.entities]
    entities = {key: own.entities.get(key) or other.entities[key] for key in dict.fromkeys(keys)}
    seen = {
        key: [s for start in (other, own) if key in start.entities for s in start.sightings.get(key, ())]
        for key in entities
    }
    for key in own.entities.keys() & other.entities.keys():
        volatile = set(types[key[0]].volatile_fields)
        entities[key] = merging.filled(entities[key], other.entities[key], seen[key], volatile)
    documents = own.documents | {
        path: one for path, one in other.documents.items() if path not in own.documents
    }
    listed = tuple(dict.fromkeys([*own.listed, *other.listed]))
    return Start(
        entities,
        documents,
        listed,
        reads=own.reads | other.reads,
        early_lists=own.early_lists | other.early_lists,
        hidden=own.hidden | other.hidden,
        unhidden=own.unhidden | other.unhidden,
        sightings=dict(own.sightings) | seen,
    )
