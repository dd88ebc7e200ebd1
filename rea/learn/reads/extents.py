"""How much of each list was read: one parent's part, or the first pages. Also filters by another's name."""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from rea.learn.recordings import shapes
from rea.learn.recordings.timeline import Event
from rea.learn.resources.history import History, collection_in
from rea.learn.resources.sources import Source
from rea.learn.resources.stage import Resources
from rea.learn.state.completeness import arguments_by_read, filters_of, listed_in_parts, reaches_the_end
from rea.learn.state.stage import State
from rea.model.model import Model
from rea.model.state import Key
from rea.model.views import Join, Partition, View
from rea.values import exact, pointers, words


def with_extents(model: Model, resources: Resources, state: State) -> Model:
    history = resources.history
    created = {write.key for write in state.writes if write.key and write.effect == "create"}
    known = created | {entity.key for entity in model.entities}
    whole = {type for type, _ in model.listed}

    def extended(view: View) -> View:
        source = resources.sources.by_tool[view.tool]
        if not source.shape == view.shape == "list":
            return view
        joins = dict(_joins(model, source, history))
        view = replace(view, joins=tuple(dict.fromkeys(joins.values())))
        source = source.within(state.served.shown_by[view.type])
        if not source.reads:
            return view
        partition = None
        if view.type not in whole:
            partition = _listed_by_parent(source, history) or listed_in_parts(source, history, joins, known)
        unfinished = "" if partition else _unfinished(model, source, history, created)
        return replace(view, partition=partition, unfinished=unfinished)

    return replace(model, views=tuple(map(extended, model.views)))


def _listed_by_parent(source: Source, history: History) -> Partition | None:
    """The parents under whose path all of their entities were listed."""
    if not (source.address and source.address.parents):
        return None
    name, at = source.address.parents[-1]
    by_parent: dict[str, list[Event]] = {}
    for read in source.reads:
        by_parent.setdefault(read.request.named_values[name], []).append(read)
    whole = (value for value, reads in by_parent.items() if reaches_the_end(source, reads, history))
    return Partition(name, pointers.split(at)[0], tuple(whole))


def _unfinished(model: Model, source: Source, history: History, created: set[Key]) -> str:
    """The collection that was listed most often, if none was listed without a filter and to its end."""
    listed = Counter(collection_in(source.type, read.request) for read in source.reads)
    if not (source.address and source.address.in_collection) or any(
        (source.type, name) in model.is_listed for name in listed
    ):
        return ""
    collection = listed.most_common(1)[0][0]
    # Whether a filter lets new entities through is known only if it was seen to.
    shows_new = (seen.key in created for read in source.reads for seen in history.of_read[read.index])
    return collection if not all(map(filters_of, source.reads)) or any(shows_new) else ""


def _joins(model: Model, source: Source, history: History) -> Iterator[tuple[str, Join]]:
    """Each argument that is named like a reference, and was sent its targets' names instead of their ids."""
    asked: dict[str, set[str]] = {}
    for arguments in arguments_by_read(source).values():
        for argument, sent in arguments.items():
            asked.setdefault(argument, set()).update(sent)
    for link in (link for link in model.links if link.holder == source.type and link.field):
        for argument, values in asked.items():
            rows = (seen.fields or {} for seen in history.of_type[link.target])
            named = [
                (name, exact.spell(value))
                for row in (rows if words.akin(argument, link.field) else ())
                for name, value in row.items()
                if shapes.is_identity_like(name) and exact.spell(value) in values
            ]
            usable = [name for name, _ in named if name not in (link.key, *link.copied)]
            if usable:
                column = f"{{{' '.join(sorted(words.nouns(link.field)))} name}}"
                yield argument, Join(link.field, usable[0], column)
