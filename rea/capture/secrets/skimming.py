"""A quick look at a JSON body, which spares reading most of them member by member."""

import re
from typing import NamedTuple

from rea.capture.secrets import encoded, names, randomness, shapes
from rea.capture.secrets.signs import Sign, is_a_credential, is_store, sign_of_name

_BEFORE_A_VALUE = re.compile(r"\s*:\s*")


class Skim(NamedTuple):
    needs_reading: bool
    signs: tuple[tuple[str, Sign], ...] = ()  # if not, its random-looking values, with what their names say


def skim(text: str) -> Skim:
    pieces = text.split('"')
    strings = set(pieces)
    words = names.among(strings)
    if any(is_a_credential(each) or names.is_credential_id(each) for each in words):
        return Skim(needs_reading=True)
    if any(shapes.in_text(text, json_members=False)):
        return Skim(needs_reading=True)
    if any(map(names.may_be_key, words)) and any(map(randomness.may_be_random, strings)):
        return Skim(needs_reading=True)
    long = [each for each in strings if len(each) >= randomness.SHORTEST]
    random = {each for each in long if randomness.spans(each)}
    others = '"'.join(set(long) - random)
    if any(encoded.texts(others)) or shapes.may_hold_card_number(others):
        return Skim(needs_reading=True)
    if random and any(map(is_store, words)):
        return Skim(needs_reading=True)
    signs: set[tuple[str, Sign]] = set()
    for at in [at for at, piece in enumerate(pieces) if piece in random] if random else ():
        value, is_member = pieces[at], at > 1 and _BEFORE_A_VALUE.fullmatch(pieces[at - 1])
        sign = sign_of_name(pieces[at - 2]) if is_member else Sign.NONE
        is_digest = sign is Sign.DESCRIBED and randomness.is_hex_or_uuid(value)
        if not ((sign is Sign.IDENTITY and "=" not in value.rstrip("=")) or is_digest):
            return Skim(needs_reading=True)
        signs.update((span.value, sign) for span in randomness.spans(value))
    return Skim(needs_reading=False, signs=tuple(signs))
