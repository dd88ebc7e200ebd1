"""Whether the application may have an entity that the state does not hold."""

import re

from rea.engine import addressing, extents
from rea.engine.calls import Call
from rea.engine.replay import repeats
from rea.engine.store import Store
from rea.model.model import Model
from rea.model.views import Address

_ROOM_FOR_UNREAD = 50  # ids beyond twice the largest that is known, and beyond the rows known to be unread
_RANDOM = re.compile(r"(?=.*[0-9].*[0-9])[A-Za-z0-9_-]{15,}|[0-9a-f-]{24,}")


def is_ruled_out(model: Model, address: Address, name: str, call: Call, store: Store) -> bool:
    """Whether a complete list would have shown the entity, or it was there and has been deleted."""
    listed = any(
        (address.type, held) in model.is_listed for held in addressing.scope_of(address, call, store)
    )
    return listed or addressing.find(address, name, call, Store(store.base)) is not None


def may_be_unread(model: Model, address: Address, name: str, call: Call, store: Store) -> bool:
    """Whether the name could well be that of an entity which the recording never showed."""
    if not (model.has_general_rules and store.base.learned) or store.ever_held(address.type, name):
        return False
    gaps = (
        view.query.gap for view in model.views if view.unfinished and view.type == address.type and view.query
    )
    unread = max((gap.rows for gap in gaps if gap), default=0)
    if _was_missing(model, call) or (not unread and _is_complete(model, address, call, store)):
        return False
    if name.isascii() and name.isdecimal() and len(name) < 15:
        largest = store.largest(address.type, model.type[address.type].id_field, None)
        return int(name) <= 2 * (largest + unread) + _ROOM_FOR_UNREAD
    # Nobody guesses a random id, so one that stands nowhere in the state was made up.
    return bool(unread) or not _RANDOM.fullmatch(name) or name in model.texts


def _was_missing(model: Model, call: Call) -> bool:
    recorded = model.recordings.get(call.tool.name, ())
    failed = [one.response.record_ordinal for one in recorded if one.response.status in (404, 410)]
    return repeats(model, call, failed)


def _is_complete(model: Model, address: Address, call: Call, store: Store) -> bool:
    """Whether the state holds every entity that the call could mean."""
    if address.in_collection and "{" in address.type:
        return extents.holds_collection(model, address.type, call, store) or any(
            (address.type, held) in model.is_listed
            for held in addressing.collections(address.type, call, store)
        )
    parents = [link for link in model.links if link.holder == address.type and not link.field]
    listed = sum(type == address.type for type, _ in model.listed)
    return listed > 0 and all(
        listed >= sum(e.type == link.target for e in model.entities) for link in parents
    )
