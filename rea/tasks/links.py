"""The model's links as plain JSON, for `portable.links`."""

from msgspec.structs import asdict

from rea.engine.index import Segment, facet_of
from rea.model.model import Model
from rea.model.state import RETIRED, Link
from rea.values import paths, pointers
from rea.values.exact import JsonObject


def portable_links(model: Model, ignored: dict[str, list[str]]) -> list[JsonObject]:
    return [_plain(model, link, ignored.get(link.target, [])) for link in model.links]


def _plain(model: Model, link: Link, unseen: list[str]) -> JsonObject:
    shared = paths.shared_outline(link.holder, link.target)
    facet = facet_of(link)
    counters = (counter for counter in link.counters if pointers.join([counter.field]) not in unseen)
    return asdict(link) | {
        "holder_id": model.type[link.holder].id_field,
        "depth": facet.depth if isinstance(facet, Segment) else None,
        "shared_segments": len(shared) if "{}" in shared else 0,  # of a holder's path and its target's
        "copied": list(link.copied),
        "inverse_members": list(link.inverse_members),
        "counters": [asdict(counter) | {"unless": RETIRED} for counter in counters],
        "touches": [field for field in link.touches if pointers.join([field]) not in unseen],
    }
