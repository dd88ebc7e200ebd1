"""A quick look at a JSON body, which spares reading most of them member by member."""

import re
from typing import NamedTuple

from rea.capture.secrets import encoded, names, randomness, shapes

# It starts at the colon for speed.
_ID_MEMBER = re.compile(r'":(?i:(?<=id":))\s*+"([^"\\]{12,}+)"')


class Skim(NamedTuple):
    needs_reading: bool
    identities: frozenset[str] = frozenset()
    random: frozenset[str] = frozenset()  # its other random-looking values, which are all UUIDs


def skim(text: str) -> Skim:
    strings = set(text.split('"'))
    words = [each for each in strings if len(each) <= names.MAX_NAME_LENGTH and each[:1] != ":"]
    if any(names.kind_of(each) or _is_doubted_id(each) for each in words):
        return Skim(needs_reading=True)
    if any(shapes.in_text(text, json_members=False)) or shapes.may_hold_card_number(text):
        return Skim(needs_reading=True)
    identities = frozenset(_ID_MEMBER.findall(text))
    others = [each for each in strings - identities if len(each) >= randomness.SHORTEST]
    random = frozenset(span.value for each in others for span in randomness.spans(each))
    unlisted = random - identities
    is_doubtful = not all(map(randomness.UUID.fullmatch, unlisted)) or (
        bool(unlisted) and (not unlisted <= strings or any(map(names.hints_at_credential, words)))
    )
    return Skim(is_doubtful or any(encoded.texts('"'.join(others))), identities, unlisted)


def _is_doubted_id(name: str) -> bool:
    return name[-2:].lower() == "id" and names.is_credential_id(name)
