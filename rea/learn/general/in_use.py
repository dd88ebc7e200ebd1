"""Deletes that the application refuses while other entities name the one to delete."""

from collections.abc import Iterator, Sequence

from rea.engine import addressing, links
from rea.engine.draft import Draft
from rea.engine.state_document import learned
from rea.engine.store import Store
from rea.learn.general.errors import reworded
from rea.learn.general.members import is_naming
from rea.learn.general.nouns import noun_of
from rea.learn.plans.observations import Write
from rea.learn.timeline import Event
from rea.model.model import Model
from rea.model.plans import Objection, WritePlan
from rea.model.state import Entity, Link
from rea.rules.expression import Expression
from rea.rules.inputs import Item
from rea.rules.references import Related
from rea.values import pointers, words

_REFUSING = (400, 409, 422)


def in_use(
    model: Model, plan: WritePlan, calls: Sequence[Event], writes: Sequence[Write]
) -> Iterator[Objection]:
    """For each link that held a refused entity, and none that was deleted."""
    assert plan.address
    own = (write for write in writes if write.event.request.tool.name == plan.tool)
    deleted = [(write.before, write.store) for write in own if write.before and write.store]
    for event in (event for event in calls if event.record.status in _REFUSING and event.response):
        store, asked = Store(learned(model)), addressing.asked(plan.address, event.request)
        entity = addressing.find(plan.address, asked[0], event.request, store) if asked else None
        holding = [
            link
            for link in model.links
            if entity and _holds(model, link, entity, store)
            if not any(_holds(model, link, *one) for one in deleted)
        ]
        said = [
            link for link in holding if words.akin(noun_of(link.holder), event.record.response.text or "")
        ]
        if entity and len(found := said or holding) == 1:
            reply = reworded(event, [(entity.id, Item()), *_names_of(entity, model)])
            yield Objection("in-use", found[0].holder, reply, found[0].field)


def _names_of(entity: Entity, model: Model) -> Iterator[tuple[str, Expression]]:
    id_field = model.type[entity.type].id_field
    for name, value in entity.fields.items():
        if is_naming(name) and type(value) is str:
            yield value, Related(Item(), entity.type, id_field, pointers.join([name]))


def _holds(model: Model, link: Link, entity: Entity, store: Store) -> bool:
    draft = Draft(model, store, None)
    return link.target == entity.type and links.is_named(draft, entity, link.holder, link.field)
