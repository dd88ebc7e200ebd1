"""Checks of documents."""

from msgspec.structs import replace

from rea.engine import lists
from rea.learn.gate.comparison import skipping
from rea.learn.gate.specification.ledger import Change
from rea.learn.gate.specification.run import Run
from rea.learn.recordings.timeline import Event
from rea.model.views import View
from rea.values import exact, pointers
from rea.values.exact import Json
from rea.values.pointers import ABSENT


def check_document(run: Run, view: View, read: Event) -> None:
    line = lists.choose_line(view, read.request)
    document = run.store.document(line.target) if line else None
    if document is None or not read.ok or read.json is ABSENT:
        return
    key = ("", document.path, "")
    if run.overlaps_a_write(read, key):
        return
    pending = run.ledger.pending(key)
    skip = skipping("", (), listed=False, places=view.minted)
    found = run.comparison.differences(read.json, document.value, skip)
    doubted = run.uncertainty.on_document(document.path)
    if doubted > run.ledger.last_check([key]):
        # The unmodelled write may explain any difference but in what later writes set.
        later = [change for change in pending if change.event.index > doubted]
        run.ledger.contradict((c for c in later if _differs(c, read.json, document.value)), read, found)
        pending = [] if found else later
    elif found:
        run.fail(read, [key], pending, found)
        pending = []
    compared = {place for change in pending for place in change.places if not skip(pointers.join(place))}
    showing = [change for change in pending if change.changed & change.places & compared]
    run.ledger.confirm(showing, read)
    run.ledger.settle(read, [key], leaving=set(pending) - set(showing))
    run.store.put_document(replace(document, value=read.json))


def _differs(change: Change, recorded: Json, held: Json) -> bool:
    places = map(pointers.join, change.places)
    return not all(exact.same(pointers.get(recorded, at), pointers.get(held, at)) for at in places)
