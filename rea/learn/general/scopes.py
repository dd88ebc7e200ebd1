"""How a list's arguments reach other types: by the name of a related entity, or as its one parent."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from rea.learn import shapes
from rea.learn.general.completeness import arguments_by_read, listed_in_parts
from rea.learn.plans.observations import Write
from rea.learn.state.history import History
from rea.learn.state.sources import Source, Sources
from rea.model.model import Model
from rea.model.views import Join, View
from rea.values import exact, words


def with_scopes(model: Model, sources: Sources, history: History, writes: Sequence[Write]) -> Model:
    known = {entity.key for entity in model.entities}
    known.update(write.key for write in writes if write.key and write.effect == "create")
    whole = {type for type, _ in model.listed}

    def scoped(view: View) -> View:
        source = sources.by_tool[view.tool]
        joins = dict(_joins(model, source, history))
        partition = None if view.type in whole else listed_in_parts(source, history, joins, known)
        return replace(view, joins=tuple(dict.fromkeys(joins.values())), partition=partition)

    views = (
        scoped(view) if sources.by_tool[view.tool].shape == view.shape == "list" else view
        for view in model.views
    )
    return replace(model, views=tuple(views))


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
                yield argument, Join(link.field, usable[0])
