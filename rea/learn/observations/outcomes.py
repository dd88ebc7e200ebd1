"""What each write did, from every read that followed it: which effect it had, and the entity it left."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rea.learn.hints.routes import DELETING_VERBS
from rea.learn.observations.observer import Observer, Write, next_writes
from rea.learn.observations.targets import unwrapped
from rea.learn.recordings import shapes
from rea.learn.recordings.timeline import Event, Timeline, precedes
from rea.learn.resources.history import History, Sighting, plain
from rea.learn.resources.stage import Resources
from rea.learn.resources.volatility import changed_fields, view_differences
from rea.model.plans import Effect, WritePlan
from rea.model.state import RETIRED, Key
from rea.values import exact, paths, pointers, words
from rea.values.exact import JsonObject
from rea.values.pointers import ABSENT

_MOST_SIGHTINGS = 50


def with_outcomes(
    aims: dict[str, WritePlan],
    writes: list[Write],
    observer: Observer,
    resources: Resources,
) -> list[Write]:
    history, timeline = resources.history, resources.timeline
    following = dict(next_writes(writes, timeline))
    shown = {type: {name for s in seen for name in s.fields or ()} for type, seen in history.of_type.items()}
    exists: dict[tuple[int, Key], tuple[int, bool]] = {}  # by recording and key
    first_observed: dict[tuple[str, str], Event] = {}
    found: dict[Write, Write] = {}
    read_as_items: set[Write] = set()
    for write in sorted(writes, key=lambda write: write.event.index):
        if write.key is None or write.follows:
            continue
        event, entity = write.event, (write.event.recording, plain(write.key))
        sightings = _window(write, observer, following[write], timeline)
        last = history.last_before(write.key, event)
        known = [(last.read.index, last.fields is not None)] if last else []
        known += filter(None, [exists.get(entity)])
        aim = aims[event.request.tool.name]
        existed = max(known)[1] if known else _probably_existed(aim, write, aims, history, timeline)
        effect = _effect(aim, write, existed, sightings)
        exists[entity] = event.index, effect != "delete"
        if write.renamed_from:
            exists[event.recording, plain(write.renamed_from)] = event.index, False
        done = replace(write, effect=effect)
        if effect != "delete":
            done = _with_outcome(done, sightings, shown[write.key[0]], history)
        # The read of a tool's first call proposes its rules. That of a later call is a test of them.
        branch = event.request.tool.name, effect
        if done.after is not None and first_observed.setdefault(branch, event) is not event:
            done = replace(done, learned_from=None)
        found[write] = done
        if any(sighting.source.shape == "item" and sighting.fields for sighting in sightings):
            read_as_items.add(done)
    by_view = {type: view_differences(seen, timeline) for type, seen in history.of_type.items()}
    for type, places in resources.parts.expected.items():
        by_view[type] |= {pointers.split(at)[0] for at in places}
    return _in_one_form([found.get(write, write) for write in writes], read_as_items, by_view)


def _in_one_form(
    writes: Sequence[Write], read_as_items: set[Write], by_view: dict[str, set[str]]
) -> list[Write]:
    """An entity's fields are as its item read shows them. `by_view` has those that lists show otherwise.

    A call that no item read followed says nothing of such a field, if the tool's other calls do.
    """
    other_forms: dict[tuple[str, str], set[str]] = {}
    for write in read_as_items:
        assert write.key
        names = other_forms.setdefault((write.event.request.tool.name, write.effect), set())
        names |= by_view[write.key[0]] | changed_fields(write.answered, write.after)

    def plain_form(write: Write) -> Write:
        names = other_forms.get((write.event.request.tool.name, write.effect))
        if not names or not write.after or write in read_as_items:
            return write
        return replace(write, after={name: value for name, value in write.after.items() if name not in names})

    return list(map(plain_form, writes))


def _window(write: Write, observer: Observer, until: Event | None, timeline: Timeline) -> list[Sighting]:
    """Each tool's first sighting. After another write only the very first counts: it may have had a hand."""
    next_change, first = timeline.next_change(write.event), dict[str, Sighting]()
    partial: dict[str, Sighting] = {}  # one that chose its members counts where its tool has no other
    for sighting in observer.sightings_after(write, until):
        if (first or partial) and next_change and not precedes(sighting.read, next_change):
            break
        source, read = sighting.source, sighting.read
        if read in source.partial:
            partial.setdefault(sighting.tool, sighting)
        elif read not in source.projected and not source.restyled_by(read):
            first.setdefault(sighting.tool, sighting)
    return list((first | {tool: one for tool, one in partial.items() if tool not in first}).values())


def _probably_existed(
    aim: WritePlan, write: Write, aims: dict[str, WritePlan], history: History, timeline: Timeline
) -> bool:
    """For an entity that no earlier call of its recording showed."""
    assert write.key
    event = write.event
    elsewhere = (seen for seen in history.of(write.key) if seen.read.recording != event.recording)
    if any(seen.fields and timeline.is_initial(seen.read) for seen in elsewhere):
        return True
    if event.record.status == 201:
        return False
    # Where a create chooses the ids, a caller has them only from entities that exist.
    creates = (one for one in aims.values() if (one.effect, one.type) == ("create", aim.type))
    own = (s for s in history.of_type[aim.type] if s.read.recording == event.recording)
    earlier = (s for s in itertools.islice(own, _MOST_SIGHTINGS) if s.read.index < event.index)
    return any(creates) or not any(seen.source.shape == "list" for seen in earlier)


def _effect(aim: WritePlan, write: Write, existed: bool, sightings: Sequence[Sighting]) -> Effect:
    assert aim.address and write.key
    tool, effect = write.event.request.tool, write.effect
    if effect == "create" or write.renamed_from:
        return effect
    if sightings:
        effect = "delete" if sightings[0].fields is None else "update"
    elif write.answered is None and not DELETING_VERBS.isdisjoint(words.words(tool.path_template)[-1:]):
        effect = "delete" if aim.address.source != "element" and _names_nothing_else(aim, write) else effect
    at_item = (
        aim.address.source == "path"
        and tool.params[-1:] == (aim.address.name,)
        and paths.ends_in_parameter(tool.path_template)
    )
    may_create = aim.upserts or (at_item and aim.address.in_collection and tool.method in ("PUT", "POST"))
    return "create" if effect == "update" and may_create and not existed else effect


def _names_nothing_else(aim: WritePlan, write: Write) -> bool:
    """`/groups/7/remove` with a user in its body, or `/groups/7/users/remove`, leaves the group."""
    assert aim.address
    if aim.address.source != "path":
        return True
    return (
        not unwrapped(write.event, "") and paths.outline(write.event.request.tool.path_template)[-2] == "{}"
    )


def _with_outcome(
    write: Write, sightings: Sequence[Sighting], shown_by_reads: set[str], history: History
) -> Write:
    assert write.key
    seen = [sighting for sighting in sightings if sighting.fields is not None]
    if write.answered is None and not seen:
        return write
    if write.effect == "update":
        seen = list(_without_flags_set_by_reading(write, seen))
    # Members that only the response has are the reply's business, not the entity's.
    after: JsonObject = {
        name: value for name, value in (write.answered or {}).items() if name in shown_by_reads
    }
    for sighting in sorted(seen, key=lambda sighting: sighting.source.shape == "item"):
        after |= sighting.fields or {}
    views_after = {}
    for sighting in seen:
        fields = sighting.fields or {}
        if own := {name: value for name, value in fields.items() if not exact.same(value, after[name])}:
            views_after[sighting.tool] = own
        is_whole = sighting.source.shape == "item" and sighting.read not in sighting.source.partial
        if is_whole and write.effect == "update":
            gone = _shown_before(write, sighting, history).keys() - after.keys()
            after |= dict.fromkeys(sorted(gone - sighting.source.read_sets.keys()), ABSENT)
    if write.event.record.method == "DELETE" and _only_left_its_list(write, after, history):
        after[RETIRED] = True
    learned_from = seen[0].read if write.answered is None else None
    return replace(
        write, after=after, views_after=views_after, learned_from=learned_from, was_read=bool(seen)
    )


def _without_flags_set_by_reading(write: Write, seen: Sequence[Sighting]) -> Iterator[Sighting]:
    """Once a read has set a flag, the flag says nothing of the write, unless that set it to the same."""
    sent = {name: value for _, found in shapes.places(write.event.sent) for name, value in found.items()}
    flags: set[str] = set()
    for sighting in seen:
        flags |= {name for name, value in sighting.source.read_sets.items() if sent.get(name) is not value}
        fields = {name: value for name, value in (sighting.fields or {}).items() if name not in flags}
        yield replace(sighting, fields=fields) if flags else sighting


def _only_left_its_list(write: Write, after: JsonObject, history: History) -> bool:
    """Whether the entity is as it was, but is missing from the next repeat of a list that had it."""
    assert write.key
    event = write.event
    earlier = [s for s in history.beside(write.key, event) if s.fields and s.read.index < event.index]
    before = {name: value for seen in earlier for name, value in (seen.fields or {}).items()}
    if any(not exact.same(before[name], after[name]) for name in before.keys() & after.keys()):
        return False
    elsewhere = (s for s in history.of(write.key) if s.fields and s.read.recording != event.recording)
    listed = (seen for seen in (*reversed(earlier), *elsewhere) if seen.source.shape == "list")
    lists = {seen.read.line._replace(recording=event.recording): seen.source for seen in listed}
    repeats = (read for line, source in lists.items() for read in source.reads if read.line == line)
    repeat = next((read for read in repeats if read.index > event.index), None)
    return repeat is not None and all(seen.key != write.key for seen in history.of_read[repeat.index])


def _shown_before(write: Write, sighting: Sighting, history: History) -> JsonObject:
    """What the sighting's tool last showed of the entity before the write."""
    assert write.key
    own = (
        seen for seen in reversed(history.beside(write.key, write.event)) if seen.source is sighting.source
    )
    return next((seen.fields or {} for seen in own if seen.read.index < write.event.index), {})
