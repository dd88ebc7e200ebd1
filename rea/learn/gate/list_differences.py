"""How a recorded list differs from the one that the state gives."""

from rea.engine import lists, rendering
from rea.engine.lists import Listing
from rea.engine.store import Store
from rea.errors import Refusal
from rea.learn.gate.comparison import skipping
from rea.learn.gate.run import Run
from rea.learn.hints.paging import ONWARD_WORDS
from rea.learn.reads.queries.page_links import link_meaning
from rea.learn.recordings.timeline import Event
from rea.learn.resources.history import Sighting
from rea.model.plans import Difference
from rea.model.views import View
from rea.values import pointers, words
from rea.values.exact import Json


def compare_list(run: Run, view: View, read: Event, store: Store) -> tuple[Listing | None, list[Difference]]:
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
    served = listing.answer.body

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


def differences_in_known_rows(
    run: Run, view: View, sightings: list[Sighting], store: Store
) -> list[Difference]:
    """A page that holds a row which the twin lacks still shows what became of the other rows."""
    skip = skipping("", run.model.type[view.type].volatile_fields, listed=False)
    found = []
    for sighting in sightings:
        if entity := store.get(*sighting.key):
            held = rendering.show(entity, view.tool, view.fields, view.clock_formats)
            shown = {name: value for name, value in (sighting.fields or {}).items() if name in held}
            found += run.comparison.differences(shown, {name: held[name] for name in shown}, skip)
        elif any(change.key == sighting.key for change in run.ledger.pending(sighting.key[:2])):
            found.append(Difference("", f"the entity {sighting.key[2]}", "no such entity"))
    return found
