"""How a recorded item or list differs from the one that the state gives."""

from collections.abc import Iterable

from rea.engine import items, list_rows, lists
from rea.engine.lists import Listing
from rea.engine.store import Store
from rea.errors import Refusal
from rea.learn.gate.comparison import skipping
from rea.learn.gate.policy import Replay
from rea.learn.hints.paging import ONWARD_WORDS
from rea.learn.reads.queries.page_links import link_meaning
from rea.learn.recordings.timeline import Event
from rea.model.plans import Difference
from rea.model.state import Entity
from rea.model.views import View
from rea.values import basis, pointers, words
from rea.values.exact import Json


def stated(recorded: Json, unknown: Iterable[str]) -> Json:
    """A recorded value, less the members that the twin says it does not know."""
    for pointer in unknown:
        recorded = basis.change(recorded, pointer, lambda _: pointers.ABSENT)
    return recorded


def item_differences(run: Replay, view: View, read: Event, entity: Entity | None) -> list[Difference]:
    if entity is None or read.shows_absence:
        agree = entity is None and read.shows_absence
        served = "no such entity" if entity is None else "the entity"
        return [] if agree else [Difference("", f"status {read.record.status}", served)]
    try:
        served, marks = items.render(run.model, view, entity, run.store)
    except Refusal as refusal:
        return [Difference("", "the entity", f"a refusal: {refusal.message}")]
    skip = skipping(view.pointer, run.model.type[view.type].volatile_fields, listed=False, places=view.minted)
    return run.comparison.differences(stated(read.json, marks.unknown), served, skip)


def listed_collections(view: View, read: Event, store: Store) -> list[str]:
    if view.query:
        return list_rows.collections_of(view, read.request, store)
    line = lists.choose_line(view, read.request)
    return [line.target] if line else []


def compare_list(
    run: Replay, view: View, read: Event, store: Store
) -> tuple[Listing | None, list[Difference]]:
    try:
        listing = lists.listing(run.model, view, read.request, store)
    except Refusal as refusal:
        if view.query and refusal.code != "missing_field":
            return None, []
        return None, [Difference("", "a list", f"a refusal: {refusal.message}")]
    if listing is None:
        return None, []
    pointer = view.pointer
    if type(read.json) is list:
        pointer = ""
    skip = skipping(pointer, run.model.type[view.type].volatile_fields, listed=True, places=view.minted)
    recorded, listed = read.json, pointers.get(read.json, pointer)
    if view.any_order and type(listed) is list and all(type(item) is dict for item in listed):
        id_field = run.model.type[view.type].id_field
        place = {entity.id: index for index, entity in enumerate(listing.entities)}
        ordered = sorted(listed, key=lambda item: place.get(str(item.get(id_field)), -1))
        recorded = pointers.put(recorded, pointer, ordered)
    recorded, served = stated(recorded, listing.answer.state.get("unknown", ())), listing.answer.body

    def is_excused(at: str) -> bool:
        is_around = not at.startswith(f"{pointer}/")
        return skip(at) or (
            is_around and _are_page_tokens(view, at, pointers.get(recorded, at), pointers.get(served, at))
        )

    return listing, run.comparison.differences(recorded, served, is_excused)


def _are_page_tokens(view: View, at: str, recorded: Json, served: Json) -> bool:
    """The twin's tokens lead to its own next page, and need not be the application's."""
    if not (view.query and recorded and type(recorded) is str and type(served) is str):
        return False
    paging = view.query.paging
    if "?" in served:
        return link_meaning(recorded, paging) == link_meaning(served, paging)
    return bool(ONWARD_WORDS & set(words.words(at))) and paging.tokens.read(served) is not None
