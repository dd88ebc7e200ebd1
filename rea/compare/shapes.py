"""What a value or a member's name looks like, where its exact content cannot be known."""

import re

from rea.capture.secrets import placeholders, randomness
from rea.values import clocks, exact, words
from rea.values.exact import Json
from rea.values.pointers import ABSENT

WORD = re.compile(r"([A-Za-z0-9_-]+)")
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_HEX = re.compile(r"[0-9a-f]{12,}", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"redacted-[0-9a-f]{8}")
_TOKEN = re.compile(r"(?=.*[a-z])(?:(?=.*[A-Z])[A-Za-z0-9_+=/-]{16,}|(?=.*[0-9])[a-z0-9]{16,})")
_IDENTITY_WORDS = frozenset({"id", "ids", "uid", "uuid", "guid", "pk", "number"})
_LONGEST_TOKEN = 256
_LETTER_RUN = re.compile(r"[a-z]{3,}")


def kind(value: Json) -> str:
    return "absent" if value is ABSENT else exact.kind_of(value)


def outline(value: Json) -> object:
    """What two spellings of one sort of value share: a clock's format, a string's punctuation."""
    if type(value) is not str:
        return kind(value)
    if reading := clocks.read(value):
        # Some applications trim a fraction's trailing zeros, and summer time moves the zone.
        spelling = reading.format
        return spelling.separator, spelling.fraction_digits > 0, re.sub(r"[-+\d]", "0", spelling.zone)
    return WORD.split(value)[::2]


def same_clock_format(a: Json, b: Json) -> bool:
    first, second = clocks.read(a), clocks.read(b)
    if first is None or second is None:
        return False
    return first.format.kind == second.format.kind and outline(a) == outline(b)


def both_random(a: str, b: str) -> bool:
    """Whether one generator might have made both: UUIDs, or digests or tokens of one length."""
    if len(a) != len(b):
        return False
    for shape in (_UUID, _HEX):
        if shape.fullmatch(a):
            return bool(shape.fullmatch(b)) and not a.isdecimal()
    return _is_token(a) and _is_token(b)


def _is_token(text: str) -> bool:
    # Slugs and names in camel case are mostly runs of small letters; random text is not.
    if len(text) > _LONGEST_TOKEN or not _TOKEN.fullmatch(text):
        return False
    return sum(map(len, _LETTER_RUN.findall(text))) < len(text) * 0.6


def is_placeholder(value: Json) -> bool:
    return type(value) is str and bool(_PLACEHOLDER.fullmatch(value))


def differ_in_placeholders(real: Json, twin: Json) -> bool:
    """Whether two texts are the same but for the placeholders of random values, which keep their length."""
    if type(real) is not str or type(twin) is not str or len(real) != len(twin):
        return False
    for span in randomness.spans(real):
        if placeholders.stands_in("", span.value):
            twin = twin[: span.start] + real[span.start : span.end] + twin[span.end :]
    return real == twin or placeholders.is_whole(real)


def is_identity(member: str) -> bool:
    """`id`, `author_id`, `folderIDs`. Names and slugs are chosen, not generated, so they are left out."""
    return not _IDENTITY_WORDS.isdisjoint(words.words(member)[-1:])


def refers_to(member: str, collection: str) -> bool:
    """Whether `tag`, `tags`, `tagId` or `parent_tag_id` names an item of the collection `tags`."""
    nouns = [word for word in words.words(member) if word not in _IDENTITY_WORDS]
    return any(
        words.singular(a) == words.singular(b) for a in nouns[-1:] for b in words.words(collection)[-1:]
    )
