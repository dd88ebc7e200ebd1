"""Creates that sent a name in use, and were given another, such as "Notes (1)"."""

import re
from collections.abc import Sequence

from rea.learn.hints.values import COPY_SUFFIX
from rea.learn.observations.observer import Write
from rea.learn.observations.targets import unwrapped
from rea.model.plans import WritePlan
from rea.model.rejections import Rejection, Taken


def without_altered_duplicates(
    aim: WritePlan, writes: Sequence[Write]
) -> tuple[Sequence[Write], tuple[Rejection, ...]]:
    """The calls to learn from, and doubts that refuse calls like the others."""
    altered = {write: name for write in writes if (name := _altered_member(aim, write))}
    usual = [write for write in writes if write not in altered]
    if not usual:
        return writes, ()
    return usual, tuple(Rejection((Taken(name, name),), name) for name in dict.fromkeys(altered.values()))


def _altered_member(aim: WritePlan, write: Write) -> str | None:
    if not (write.store and write.after):
        return None
    for name, sent in unwrapped(write.event, aim.wrapper).items():
        stored = write.after.get(name)
        is_text = type(sent) is type(stored) is str
        is_numbered = is_text and re.fullmatch(re.escape(sent) + COPY_SUFFIX, str(stored), re.IGNORECASE)
        if is_numbered and sent and write.store.has_held(aim.type, name, sent):
            return name
    return None
