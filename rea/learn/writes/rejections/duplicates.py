"""Creates that sent a name in use, and were given another, such as "Notes (1)"."""

import re
from collections.abc import Sequence

from rea.learn.hints.values import COPY_SUFFIX
from rea.learn.observations.observer import Write
from rea.learn.observations.targets import unwrapped
from rea.model.plans import WritePlan
from rea.model.rejections import Rejection, Taken
from rea.rules.transforms import slug
from rea.values.exact import JsonObject
from rea.values.words import names_identity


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
    body = unwrapped(write.event, aim.wrapper)
    for name, sent in body.items():
        stored = write.after.get(name)
        is_text = type(sent) is type(stored) is str
        is_numbered = is_text and re.fullmatch(re.escape(sent) + COPY_SUFFIX, str(stored), re.IGNORECASE)
        is_altered = is_numbered or (is_text and _has_a_longer_slug(sent, write.after, body))
        if is_altered and sent and write.store.has_held(aim.type, name, sent):
            return name
    return None


def _has_a_longer_slug(name: str, fields: JsonObject, body: JsonObject) -> bool:
    """As `notes-2` or `notes-kwqf` is, for a second entity that is called Notes."""
    longer = re.compile(re.escape(slug(name)) + r"[-_][a-z0-9]{1,8}")
    plain = {slug(value) for value in body.values() if type(value) is str}
    held = (str(value) for field, value in fields.items() if names_identity(field) or field in body)
    return any(longer.fullmatch(value) and value not in plain for value in held)
