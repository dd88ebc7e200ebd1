"""What each write did, from every read that followed it: which effect it had, and the entity it left."""

from collections.abc import Sequence

from rea.learn.general.targets import unwrapped
from rea.learn.plans.observations import Observer, Write, next_writes
from rea.learn.state.history import History, Sighting, plain
from rea.learn.timeline import Event, Timeline, precedes
from rea.model.plans import WritePlan
from rea.model.state import RETIRED
from rea.values import exact, paths
from rea.values.exact import JsonObject
from rea.values.pointers import ABSENT

_MOST_SIGHTINGS = 50


def observe_all(
    aims: dict[str, WritePlan], writes: list[Write], observer: Observer, history: History, timeline: Timeline
) -> None:
    writes += _renamings(aims, writes, history)
    following = dict(next_writes(writes, timeline))
    shown = {type: {name for s in seen for name in s.fields or ()} for type, seen in history.of_type.items()}
    exists: dict[tuple[str, str, str], tuple[int, bool]] = {}
    observed: dict[tuple[str, str], Event] = {}
    for write in sorted(writes, key=lambda write: write.event.index):
        if write.key is None:
            continue
        sightings = _window(write, observer, following[write], timeline)
        last = history.last_before(write.key, write.event)
        known = [(last.read.index, last.fields is not None)] if last else []
        known += filter(None, [exists.get(plain(write.key))])
        _settle_effect(
            aims[write.event.request.tool.name], write, max(known)[1] if known else None, sightings, history
        )
        exists[plain(write.key)] = write.event.index, write.effect != "delete"
        if write.effect != "delete":
            _take_outcome(write, sightings, shown[write.key[0]], history)
        # The read of a tool's first call proposes its rules. That of a later call is a test of them.
        if (branch := (write.event.request.tool.name, write.effect)) in observed:
            write.learned_from = write.learned_from if observed[branch] is write.event else None
        elif write.after is not None:
            observed[branch] = write.event


def _renamings(aims: dict[str, WritePlan], writes: Sequence[Write], history: History) -> list[Write]:
    """An update that gives an entity a new identity is not modelled, but the state must follow it."""
    arrivals = []
    for write in writes:
        if write.effect == "update" and write.key:
            sent = unwrapped(write.event, aims[write.event.request.tool.name].wrapper)
            for name in (value for value in sent.values() if type(value) is str and value != write.key[2]):
                key = (*write.key[:2], name)
                if history.of(key) and not history.last_before(key, write.event):
                    stayed = next(history.after(write.key, write.event), None)
                    if not (stayed and stayed.fields):
                        write.effect, write.renames = "delete", True
                        arrivals.append(Write(write.event, "create", key, renames=True))
    return arrivals


def _window(write: Write, observer: Observer, until: Event | None, timeline: Timeline) -> list[Sighting]:
    """Each tool's first sighting. After another write only the very first counts: it may have had a hand."""
    next_change, first = timeline.next_change(write.event), dict[str, Sighting]()
    for sighting in observer.sightings_after(write, until):
        if first and next_change and not precedes(sighting.read, next_change):
            break
        if sighting.read not in sighting.source.projected and not sighting.source.restyled_by(sighting.read):
            first.setdefault(sighting.tool, sighting)
    return list(first.values())


def _settle_effect(
    aim: WritePlan, write: Write, existed: bool | None, sightings: Sequence[Sighting], history: History
) -> None:
    assert aim.address and write.key
    tool = write.event.request.tool
    if write.effect == "create" or write.renames:
        return
    if sightings:
        write.effect = "delete" if sightings[0].fields is None else "update"
    at_item = (
        aim.address.source == "path"
        and tool.params[-1:] == (aim.address.name,)
        and paths.ends_in_parameter(tool.path_template)
    )
    may_create = aim.upserts or (at_item and aim.address.in_collection and tool.method in ("PUT", "POST"))
    if write.effect == "update" and may_create:
        earlier = (s for s in history.of_type[aim.type][:_MOST_SIGHTINGS] if s.read.index < write.event.index)
        seems_new = write.event.record.status == 201 or any(seen.source.shape == "list" for seen in earlier)
        if existed is False or (existed is None and seems_new):
            write.effect = "create"


def _take_outcome(
    write: Write, sightings: Sequence[Sighting], shown_by_reads: set[str], history: History
) -> None:
    assert write.key
    seen = [sighting for sighting in sightings if sighting.fields is not None]
    if write.answered is None and not seen:
        return
    # Members that only the response has are the reply's business, not the entity's.
    after: JsonObject = {
        name: value for name, value in (write.answered or {}).items() if name in shown_by_reads
    }
    for sighting in sorted(seen, key=lambda sighting: sighting.source.shape == "item"):
        after |= sighting.fields or {}
    for sighting in seen:
        fields = sighting.fields or {}
        if own := {name: value for name, value in fields.items() if not exact.same(value, after[name])}:
            write.views_after[sighting.tool] = own
        if sighting.source.shape == "item" and write.effect == "update":
            after |= {name: ABSENT for name in _shown_before(write, sighting, history) if name not in after}
    if write.event.record.method == "DELETE" and _only_left_its_list(write, after, history):
        after[RETIRED] = True
    write.after = after
    write.learned_from = seen[0].read if write.answered is None else None


def _only_left_its_list(write: Write, after: JsonObject, history: History) -> bool:
    """Whether the entity is as it was, but is missing from the next repeat of a list that had it."""
    assert write.key
    earlier = [seen for seen in history.of(write.key) if seen.fields and seen.read.index < write.event.index]
    before = {name: value for seen in earlier for name, value in (seen.fields or {}).items()}
    listed = next((seen for seen in reversed(earlier) if seen.source.shape == "list"), None)
    if listed is None or any(
        not exact.same(before[name], after[name]) for name in before.keys() & after.keys()
    ):
        return False
    repeats = (r for r in listed.source.reads if r.line == listed.read.line and r.index > write.event.index)
    repeat = next(repeats, None)
    return repeat is not None and all(seen.key != write.key for seen in history.of_read[repeat.index])


def _shown_before(write: Write, sighting: Sighting, history: History) -> JsonObject:
    """What the sighting's tool last showed of the entity before the write."""
    assert write.key
    own = (seen for seen in reversed(history.of(write.key)) if seen.source is sighting.source)
    return next((seen.fields or {} for seen in own if seen.read.index < write.event.index), {})
