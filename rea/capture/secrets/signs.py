"""What the place where a random-looking value stands says of it."""

import re
from enum import IntFlag, auto
from functools import lru_cache

from rea.capture.secrets import names
from rea.capture.secrets.fields import Field
from rea.capture.secrets.randomness import Span
from rea.values.words import singular

_LABEL = re.compile(r"([A-Za-z][A-Za-z0-9_-]*?)(/(?:\d+/)?|(?: is)?[^A-Za-z0-9/]{1,5}|[_-])\Z")
_LABEL_REACH = 48
_MEDIA_FILE = re.compile(r"[\w.-]{0,40}\.(?:png|jpe?g|gif|webp|avif|svg|ico|css|js|woff2?|mp[34]|pdf)\b")


class Sign(IntFlag):
    NONE = 0
    IDENTITY = auto()  # it is an `id`
    PAGE_TOKEN = auto()  # it leads to another page
    DESCRIBED = auto()  # its name or its form makes it a digest, a cursor, a name, an owner or a file
    IN_COLLECTION = auto()  # it follows a collection's name in a path
    ECHOED = auto()  # it stands in a call's path, and in the reply to that call
    DOUBTED = auto()  # it stands under a name such as `key`, or after `/webhooks/`
    DOUBTED_ID = auto()  # `SecretID`, or the `id` of a `token`
    MISSING = auto()  # a call to it was answered with 404
    PRESENT = auto()  # it stands in any other exchange


def is_collection(segment: str) -> bool:
    return segment.replace("-", "").replace("_", "").isalpha() and singular(segment) != segment


@lru_cache(maxsize=16384)
def sign_of_name(name: str) -> Sign:
    if names.is_cursor(name):
        return Sign.DESCRIBED
    if names.is_identity(name):
        return Sign.DOUBTED_ID if names.is_credential_id(name) else Sign.IDENTITY
    if names.hints_at_credential(name):
        return Sign.DOUBTED
    return Sign.DESCRIBED if names.describes(name) else Sign.NONE


def is_a_credential(name: str) -> bool:
    return bool(names.kind_of(name)) or names.may_name_session(name)


def is_store(name: str) -> bool:
    """As in `{"secrets": {"github_user": ...}}`, where no member's own name matters."""
    return is_collection(name) and names.hints_at_credential(name)


def word_before(text: str, span: Span) -> tuple[str, str]:
    """The name that leads up to a value within a text, and what joins the two."""
    label = _LABEL.search(text, max(span.start - _LABEL_REACH, 0), span.start) if span.start else None
    return (label[1], label[2]) if label else ("", "")


def signs_of(field: Field, span: Span) -> Sign:
    """What the words just before a value say of it or, failing that, the name of the member that holds it."""
    named = sign_of_name(field.parent if field.role == "name" else field.name)
    if named is Sign.IDENTITY and field.is_own_id and is_a_credential(field.parent):
        named = Sign.DOUBTED_ID
    if named is not Sign.IDENTITY and is_store(field.parent) and field.steps[-2] == field.parent:
        named = Sign.DOUBTED
    if named is Sign.DOUBTED and " " in field.text:  # a compound, or prose
        named = Sign.NONE
    if field.part == "query" and names.names_the_caller(field.name):
        named = Sign.DOUBTED
    if named is Sign.DESCRIBED and "://" in field.text and not names.is_picture(field.name):
        named = Sign.NONE  # a `host` or an `address` may be a link that grants access
    if _MEDIA_FILE.match(field.text, span.end):
        return Sign.DESCRIBED
    word, joint = word_before(field.text, span)
    if not word:
        return named
    said = sign_of_name(word)
    if not joint.startswith("/"):
        if names.names_the_caller(word):
            return Sign.DOUBTED
        if joint.startswith("="):
            return _sign_of_parameter(word, field)
        return named if named is Sign.IDENTITY else said or named
    is_called = field.part == "path" and said is not Sign.DOUBTED
    if is_collection(word) and (is_called or names.is_own_address(field.name)):
        return Sign.IN_COLLECTION
    return named if named is Sign.IDENTITY else said or named


def _sign_of_parameter(name: str, field: Field) -> Sign:
    """In a link, a `hash` may be a signature. In one such as `reset_url`, so may an `id`."""
    said = sign_of_name(name)
    if "?" not in field.text or names.is_cursor(name):
        return said
    if said is Sign.IDENTITY:
        return Sign.DOUBTED_ID if names.hints_at_credential(field.name) else said
    return Sign.NONE if said is Sign.DESCRIBED else said
