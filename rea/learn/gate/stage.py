"""The stage in one piece."""

import dataclasses
from collections.abc import Set

from msgspec.structs import replace

from rea.learn.gate.by_value.verdicts import ByValue
from rea.learn.gate.drift import with_stale_replays_marked
from rea.learn.gate.initial import with_unreproduced_reads_replayed
from rea.learn.gate.policy import replayed
from rea.learn.gate.relative_times import without_relative_times
from rea.learn.reads.derived_fields import with_omissible_fields, without_summaries
from rea.learn.resources.stage import Resources
from rea.learn.state.stage import State
from rea.learn.writes.unsent_members import with_unread_fields_shown
from rea.model.model import Model


def judge(model: Model, resources: Resources, state: State, corrected: Set[tuple[str, str]]) -> Model:
    """The model with each write served or withheld, and each read that it would get wrong replayed.

    `corrected` are the tools and fields whose rules the user gave.
    """
    timeline, history, same_data = resources.timeline, resources.history, state.served.same_data
    starts = {}
    for recording, start in state.starts.items():
        entities = without_summaries(start.installed_in(model), history, {recording, *same_data})
        starts[recording] = dataclasses.replace(start, entities={entity.key: entity for entity in entities})
    model = with_omissible_fields(replace(model, entities=without_summaries(model, history, same_data)))
    model = with_unread_fields_shown(model)
    model = replayed(ByValue(model, history, timeline, corrected), model, timeline, state.writes, starts)
    model = with_unreproduced_reads_replayed(model, timeline, history, state.served.start.reads)
    return without_relative_times(with_stale_replays_marked(model, timeline))
