"""Making unknown what a write may have changed in a way that is not modelled."""

import re
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from rea.engine import links
from rea.engine.calls import Call
from rea.engine.draft import Draft
from rea.model.plans import Unsettled, WritePlan
from rea.model.state import Entity
from rea.values import basis, exact, paths, pointers
from rea.values.exact import JsonObject

_ID_IN_TEXT = re.compile(r"[\w-]{8,}|(?<=/)[0-9]+\b")


def for_members(plan: WritePlan, sent: JsonObject) -> WritePlan:
    """The plan, unsettling only what a call with these members may change."""
    due = (one for one in plan.unsettles if not (sent and sent.keys() <= set(one.spares)))
    return replace(plan, unsettles=tuple(due))


def own_fields(plan: WritePlan, marked: JsonObject) -> JsonObject:
    """The marked fields of what the plan writes, less those that it unsettles."""
    for unsettled in plan.unsettles:
        if unsettled.is_own and not unsettled.only_in:
            marked = basis.forget(marked, unsettled.pointers)
    return marked


def own_entity(plan: WritePlan, entity: Entity) -> Entity:
    for unsettled in plan.unsettles:
        if unsettled.only_in:
            entity = forgotten_in(entity, unsettled.only_in, unsettled.pointers)
        elif unsettled.is_own:
            entity = forgotten(entity, unsettled.pointers)
    return entity


def elsewhere(plan: WritePlan, call: Call, written: Sequence[Entity], draft: Draft) -> None:
    own = {entity.key for entity in written}
    for unsettled in plan.unsettles:
        if tool := unsettled.answers_of:
            readers = [f"{tool}/{entity.id}" for entity in written] if unsettled.below else [tool]
            draft.unknown_answers += [(reader, unsettled.pointers) for reader in readers]
        elif document := draft.get_document(unsettled.document):
            draft.set_document(document.holding(basis.forget(document.marked, unsettled.pointers)))
        for stored in _reached(unsettled, call, written, draft):
            entity = draft.get(stored.key)
            if entity and entity.key not in own and not set(unsettled.pointers) <= set(entity.unknown):
                links.change(draft, entity, forgotten(entity, unsettled.pointers), written=False)


def _reached(unsettled: Unsettled, call: Call, written: Sequence[Entity], draft: Draft) -> Iterable[Entity]:
    if not unsettled.named:
        return draft.store.entities(unsettled.type)
    names = sorted(names_given(call, written))
    return (entity for name in names for entity in draft.store.with_id(unsettled.type, name))


def names_given(call: Call, written: Sequence[Entity]) -> frozenset[str]:
    """Every value by which the call, or an entity that it writes, could name another entity."""
    held = pointers.leaves([call.body, *(entity.fields for entity in written)])
    places = (paths.decode(step) for entity in written for step in paths.stems(entity.collection))
    spelled = [exact.spell(value) for _, value in held if type(value) in (str, int)]
    inside = (id for text in spelled for id in _ID_IN_TEXT.findall(text))
    return frozenset([*call.named_values.values(), *places, *spelled, *inside])


def forgotten(entity: Entity, places: Sequence[str]) -> Entity:
    """The entity, in which the values at these pointers are unknown to every view."""
    fields = basis.forget(entity.marked, places)
    roots = {pointers.split(at)[0] for at in places}
    return links.rewritten(entity, {name: fields[name] for name in roots if name in fields})


def forgotten_in(entity: Entity, tool: str, places: Sequence[str]) -> Entity:
    """The entity, of which one view shows the values at these pointers in a form that is unknown."""
    unknown = tuple(sorted({*entity.view_unknown.get(tool, ()), *places}))
    return replace(entity, view_unknown=entity.view_unknown | {tool: unknown})
