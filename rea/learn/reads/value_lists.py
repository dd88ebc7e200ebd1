"""Checks the views of lists of plain values against the starting state."""

from collections.abc import Set

from rea.engine import values
from rea.engine.state_document import learned
from rea.engine.store import Store
from rea.learn.resources.sources import Sources
from rea.model.model import Model
from rea.model.views import View
from rea.values import exact, pointers


def reproduced(model: Model, sources: Sources, initial_reads: Set[int]) -> tuple[View, ...]:
    """The views, with a list of values replayed unless the state gives what its first reads showed."""
    store = Store(learned(model))

    def is_wrong(view: View) -> bool:
        reads = (
            r
            for r in sources.by_tool[view.tool].reads
            if r.index in initial_reads and r.line.query in view.queries
        )
        pairs = ((read.json, values.render(view, read.request, store)) for read in reads)
        return any(not exact.same(*(pointers.get(body, view.pointer) for body in pair)) for pair in pairs)

    return tuple(
        View(view.tool, "recorded", reason="list-differs")
        if view.shape == "values" and is_wrong(view)
        else view
        for view in model.views
    )
