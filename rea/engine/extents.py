"""Whether the state holds all that a list call depends on, where the recording showed only a part."""

from rea.engine import addressing
from rea.engine.calls import Call
from rea.engine.draft import Draft
from rea.engine.index import IsUnknown, facet_of
from rea.engine.links import names, weight
from rea.engine.list_rows import Source
from rea.engine.store import Store
from rea.errors import Refusal
from rea.model.model import Model
from rea.model.state import Entity, Link
from rea.model.views import View
from rea.rules.queries.arguments import Arguments, arguments_of
from rea.rules.queries.calls import ListCall
from rea.rules.queries.rows import Test, any_passes
from rea.values import exact
from rea.values.basis import NeedsUnknown
from rea.values.exact import JsonObject
from rea.values.pointers import ABSENT


def holds_collection(model: Model, type: str, call: Call, store: Store) -> bool:
    collection = addressing.collection_for(type, call, store)
    place = Entity(type, collection, "", {})
    parents = (link for link in model.links if link.holder == type and not link.field)
    return any(_holds_all_of(model, link, place, store) for link in parents)


def holds_part(model: Model, view: View, call: Call, store: Store) -> bool:
    assert view.partition
    asked = _parts_asked(view, call)
    links = [link for link in model.links if (link.holder, link.field) == (view.type, view.partition.field)]

    def is_held(value: str) -> bool:
        return any(
            _holds_all_of(model, link, Entity(view.type, view.type, "", _naming(link, value)), store)
            for link in links
        )

    return bool(asked) and all(value in view.partition.values or is_held(value) for value in asked)


def _naming(link: Link, value: str) -> JsonObject:
    return {link.field: {link.member: value} if link.member else value}


def check_parents(view: View, store: Store) -> None:
    """Refuses to list one parent's entities while some entity may have any parent."""
    for _, at in view.address.parents if view.address else ():
        if store.having(view.type, IsUnknown(at), "true"):
            raise NeedsUnknown(f"this call depends on `{at[1:]}`, which is unknown for some rows")


def check_part(model: Model, view: View, call: Call, store: Store) -> bool:
    """Refuses a call for a part that may have other members. True if the recording listed the part."""
    assert view.partition
    if not holds_part(model, view, call, store):
        raise Refusal(
            f"the recording listed {view.type} only by {view.partition.argument}, with the values "
            f"{', '.join(view.partition.values[:12])}",
            "not_recorded",
        )
    return set(_parts_asked(view, call)) <= set(view.partition.values)


def check_filtered_fields(model: Model, view: View, call: Call, source: Source) -> None:
    """Refuses a filter on a field that only item reads show, while some entity was never read so."""
    assert view.query
    sent = _arguments(call) if call.query or call.body is not ABSENT else ()
    for argument in (*sent, *(f"{{{name}}}" for name in call.tool.params)):
        rule = view.query.selection.filters.get(argument)
        fields = rule.match.fields if rule and rule.match else ()
        if len(fields) == 1 and (name := fields[0].path[0]) not in view.fields:
            all_have_it = any(name in other.required for other in model.views if other.type == view.type)
            if all_have_it and any_passes(_lacks(name, source), source.rows):
                raise Refusal(
                    f"`{argument}` filters by `{name}`, which the recording did not show for every row",
                    "not_recorded",
                )


def _lacks(name: str, source: Source) -> Test:
    return Test(("lacks", name), lambda row: name not in source.entity_of(row).fields)


def _arguments(call: Call) -> Arguments:
    return arguments_of(ListCall("", call.query, None if call.body is ABSENT else call.body))


def _parts_asked(view: View, call: Call) -> tuple[str, ...]:
    assert view.partition
    if view.partition.argument in call.tool.params:
        return (call.named_values[view.partition.argument],)
    return _arguments(call).get(view.partition.argument, ())


def _holds_all_of(model: Model, link: Link, place: Entity, store: Store) -> bool:
    """The holders of what `place` names are known when that is new, or counts just what the state holds."""
    for name in names(link, place):
        parent = Draft(model, store, None).find(link.target, link.key, name, place.type, place.collection)
        if parent is None:
            continue
        if not store.base.learned or Store(store.base).get(*parent.key) is None:
            return True
        if link.field:
            holders = store.having(place.type, facet_of(link), name)
            held = [entity for entity in holders if entity.collection == place.collection]
        else:
            held = list(store.members(place.type, place.collection))
        for counter in link.counters:
            total = sum(weight(counter, entity) for entity in held)
            if not counter.where and exact.same(parent.fields.get(counter.field), float(total)):
                return True
    return False
