"""Deletes that the application refuses while other entities name the one to delete."""

from collections.abc import Iterator, Mapping, Sequence

from rea.engine import addressing, links
from rea.engine.draft import Draft
from rea.engine.state_document import learned
from rea.engine.store import Store
from rea.learn.hints.errors import SAYS_IN_USE
from rea.learn.hints.fields import is_naming
from rea.learn.observations.observer import Write
from rea.learn.recordings.timeline import Event
from rea.learn.resources.nouns import noun_of
from rea.learn.search.error_replies import reworded
from rea.learn.state.start import Start
from rea.learn.state.tracking import take_outcome
from rea.model.model import Model
from rea.model.plans import Objection, WritePlan
from rea.model.state import Entity
from rea.model.views import Reply
from rea.rules.expression import Expression
from rea.rules.inputs import Item
from rea.rules.references import Related
from rea.rules.templates import token_spans
from rea.values import pointers, words

_REFUSING = (400, 409, 422)
_MOST_REFUSALS = 8


def in_use(
    model: Model,
    plan: WritePlan,
    calls: Sequence[Event],
    writes: Sequence[Write],
    starts: Mapping[int, Start],
) -> Iterator[Objection]:
    """For the link that a refusal speaks of, if it held the refused entity and none that was deleted."""
    assert plan.address
    refusals = [event for event in calls if event.record.status in _REFUSING and event.response]
    if not refusals:
        return
    own = (write for write in writes if write.event.request.tool.name == plan.tool)
    deleted = [(write.before, write.store) for write in own if write.before and write.store]
    candidates = [
        link
        for link in model.links
        if link.target == plan.type
        if not any(links.holders(Draft(model, store, None), link, entity) for entity, store in deleted)
    ]
    for event in refusals[:_MOST_REFUSALS]:
        store, text = (
            _state_at(event, starts[event.recording].installed_in(model), writes),
            event.record.response.text or "",
        )
        asked = addressing.asked(plan.address, event.request)
        entity = addressing.find(plan.address, asked[0], event.request, store) if asked else None
        holding = [
            (link, holders)
            for link in candidates
            if entity and (holders := links.holders(Draft(model, store, None), link, entity))
        ]
        named = [pair for pair in holding if words.akin(noun_of(pair[0].holder), text)]
        if entity and len(found := named or (holding if SAYS_IN_USE.search(text) else [])) == 1:
            link, holders = found[0]
            reply = None if _describes(text, holders) else _reply(event, entity, model)
            yield Objection("in-use", link.holder, reply, link.field, by_convention=True)


def _state_at(event: Event, model: Model, writes: Sequence[Write]) -> Store:
    store = Store(learned(model))
    for write in (w for w in writes if w.event.recording == event.recording and w.event.index < event.index):
        take_outcome(model, store, write)
    return store


def _describes(text: str, holders: Sequence[Entity]) -> bool:
    """Whether the refusal counts or names these holders, and so would be untrue of others."""
    details = (token for holder in holders for token in (holder.id, *_names(holder).values()))
    return any(token_spans(text, token) for token in (str(len(holders)), *details))


def _reply(event: Event, entity: Entity, model: Model) -> Reply:
    id_field = model.type[entity.type].id_field
    tokens: list[tuple[str, Expression]] = [(entity.id, Item())]
    for name, value in _names(entity).items():
        tokens.append((value, Related(Item(), entity.type, id_field, pointers.join([name]))))
    return reworded(event, tokens)


def _names(entity: Entity) -> dict[str, str]:
    return {name: value for name, value in entity.fields.items() if is_naming(name) and type(value) is str}
