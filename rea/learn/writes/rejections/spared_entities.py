"""Deletes that spare an entity which others refer to, and only mark it as inactive."""

from collections.abc import Sequence

from rea.engine import links
from rea.engine.draft import Draft
from rea.learn.hints.fields import says_modified
from rea.learn.observations.observer import Write
from rea.learn.resources.volatility import changed_fields
from rea.model.model import Model
from rea.model.plans import WritePlan
from rea.model.rejections import InUse, Rejection
from rea.model.state import Link


def doubts_for_spared_entities(
    model: Model, aim: WritePlan, writes: Sequence[Write]
) -> tuple[Rejection, ...]:
    """Refusals for the uses that every entity which stayed had, and none which went."""
    if model.tool[aim.tool].method != "DELETE":
        return ()
    went = [write for write in writes if write.effect == "delete"]
    stayed = [write for write in writes if write.effect == "update" and write.after is not None]
    if not (stayed and any(_was_unmarked(write, stayed) for write in went)):
        return ()
    inward = (link for link in model.links_of.get(aim.type, ()) if link.target == aim.type)
    sparing = [link for link in inward if not any(_is_used(model, link, write) for write in went)]
    if all(any(_is_used(model, link, write) for link in sparing) for write in stayed):
        return tuple(Rejection((InUse(link.holder, link.field),)) for link in sparing)
    return ()


def _was_unmarked(went: Write, stayed: Sequence[Write]) -> bool:
    """Otherwise the first delete may always put an entity in the bin, and only the second remove it."""
    if went.before is None:
        return False
    for write in stayed:
        before = write.before.fields if write.before else {}
        marks = {name for name in changed_fields(before, write.after) if not says_modified(name)}
        if marks & changed_fields(before, went.before.fields):
            return False
    return True


def _is_used(model: Model, link: Link, write: Write) -> bool:
    return bool(
        write.store and write.before and links.holders(Draft(model, write.store, None), link, write.before)
    )
