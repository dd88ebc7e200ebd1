"""Deletes that spare an entity which others refer to, and only mark it as inactive."""

from collections.abc import Sequence

from rea.engine import links
from rea.engine.draft import Draft
from rea.learn.observations.observer import Write
from rea.model.model import Model
from rea.model.plans import WritePlan
from rea.model.rejections import InUse, Rejection


def doubts_for_spared_entities(
    model: Model, aim: WritePlan, writes: Sequence[Write]
) -> tuple[Rejection, ...]:
    """Refusals for the uses that every entity which stayed had, and none which went."""
    if model.tool[aim.tool].method != "DELETE":
        return ()
    went = [_uses(model, write) for write in writes if write.effect == "delete"]
    stayed = [_uses(model, write) for write in writes if write.effect == "update" and write.after is not None]
    inward = (link for link in model.links_of.get(aim.type, ()) if link.target == aim.type)
    uses = (InUse(link.holder, link.field) for link in inward)
    sparing = [use for use in uses if not any(use in found for found in went)]
    if went and stayed and all(found.intersection(sparing) for found in stayed):
        return tuple(Rejection((use,)) for use in sparing)
    return ()


def _uses(model: Model, write: Write) -> set[InUse]:
    if write.store is None or write.before is None:
        return set()
    draft, entity = Draft(model, write.store, None), write.before
    inward = (link for link in model.links_of[entity.type] if link.target == entity.type)
    return {InUse(link.holder, link.field) for link in inward if links.holders(draft, link, entity)}
