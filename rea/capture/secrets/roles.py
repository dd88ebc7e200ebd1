"""What a recording shows its random-looking values to be. One that it does not explain is a credential."""

import re
from collections import defaultdict
from enum import IntFlag, auto
from functools import lru_cache
from itertools import pairwise

from rea.capture.records import Record
from rea.capture.secrets import names, randomness
from rea.capture.secrets.fields import Field
from rea.capture.secrets.randomness import UUID, Span
from rea.values.words import singular


class Sign(IntFlag):
    NONE = 0
    IDENTITY = auto()  # it is an `id`
    PAGE_TOKEN = auto()  # a reply offered it as the way to another page
    DESCRIBED = auto()  # its name or its form makes it a digest, a reference or a file
    IN_COLLECTION = auto()  # it follows a collection's name in a path
    IN_PATH = auto()  # a call was made to it
    ECHOED = auto()  # and the reply to that call showed it
    DOUBTED = auto()  # it stands under a name such as `key`, or after `/webhooks/`
    DOUBTED_ID = auto()  # `SecretID`, or the `id` of a `token`


# Forms that only identities have: UUID, ULID, and MongoDB's ObjectId, which begins with its time.
_ID_FORM = re.compile(rf"(?i:{UUID.pattern[4:]})|01[0-9A-HJKMNP-TV-Z]{{24}}|[4-7][0-9a-f]{{23}}")
_LABEL = re.compile(r"([A-Za-z][A-Za-z0-9_-]*?)(/(?:\d+/)?|(?: is)?[^A-Za-z0-9/]{1,5}|[_-])\Z")
_LABEL_REACH = 48
_MEDIA_FILE = re.compile(r"[\w.-]{0,40}\.(?:png|jpe?g|gif|webp|avif|svg|ico|css|js|woff2?|mp[34]|pdf)\b")
# A picture or document in base64, and the public half of a key.
_PUBLIC = re.compile(
    r"(?:data:[\w/+.-]+;base64,|iVBORw0KGgo|/9j/4|R0lGOD|JVBERi0|(?:ssh-\w+|ecdsa-sha2-\w+) )[\w+/]+"
    r"|-----BEGIN (?:CERTIFICATE|[A-Z ]*PUBLIC KEY)[^-]*-----[^-]+"
)
_Column = tuple[str, str, str, str]  # an origin, a member's parent and name, and the form of its value


class Roles:
    def __init__(self) -> None:
        self._signs: defaultdict[str, Sign] = defaultdict(lambda: Sign.NONE)
        self._columns: defaultdict[str, set[_Column]] = defaultdict(set)
        self._members: defaultdict[_Column, set[str]] = defaultdict(set)
        self._collections: set[str] = set()
        self._sent: set[str] = set()
        self._of_identities: dict[_Column, bool] = {}  # forgotten whenever something is learned

    def note(self, value: str, sign: Sign) -> None:
        self._signs[value] |= sign
        self._of_identities.clear()

    def note_all(self, text: str, sign: Sign) -> None:
        for span in randomness.spans(text):
            self.note(span.value, sign)

    def learn_call(self, record: Record) -> None:
        self.note_all(record.origin, Sign.IDENTITY)
        segments = record.path.strip("/").split("/")
        self._collections.update(singular(each.lower()) for each in segments if _is_collection(each))
        for span in randomness.spans(record.path):
            is_echoed = record.status < 300 and span.value in (record.response.text or "")
            self.note(span.value, Sign.IN_PATH | Sign.ECHOED if is_echoed else Sign.IN_PATH)
        for before, segment in pairwise(["", *segments]):
            if record.method in ("PUT", "PATCH", "DELETE") and not names.hints_at_credential(before):
                self.note_all(segment if segment is segments[-1] else "", Sign.IN_COLLECTION)

    def learn(self, field: Field, origin: str) -> None:
        for span in randomness.spans(field.text):
            sign = signs_of(field, span)
            if not field.is_received:
                self._sent.add(span.value)
            elif field.is_paging and span.value not in self._sent:
                sign = Sign.PAGE_TOKEN
            self.note(span.value, sign)
            if field.part.endswith("body") and not field.is_pair and " " not in field.text:
                name = field.name if field.role == "string" else ""
                form = f"{span.start} {len(field.text)} {bool(re.search('[G-Z]', span.value))}"
                column = origin, field.parent, name, form
                self._columns[span.value].add(column)
                self._members[column].add(span.value)
        for public in _PUBLIC.finditer(field.text) if len(field.text) > 40 else ():
            for span in randomness.spans(field.text):
                if public.start() <= span.start < public.end():
                    self.note(span.value, Sign.DESCRIBED)

    def is_settled(self, value: str) -> bool:
        """Whether the value is an identity or a page token, whatever else is learned of it."""
        return bool(self._signs.get(value, Sign.NONE) & (Sign.IDENTITY | Sign.PAGE_TOKEN))

    def is_credential(self, value: str, here: Sign = Sign.NONE) -> bool:
        """`here` adds the signs of a place that was not learned from."""
        signs = self._signs.get(value, Sign.NONE) | here
        if _is_identity(signs) or Sign.PAGE_TOKEN in signs:
            return False
        columns = self._columns.get(value, ())
        if not signs & (Sign.DOUBTED | Sign.DOUBTED_ID):
            is_reference = any(names.last_noun(name) in self._collections for _, _, name, _ in columns)
            if is_reference or Sign.DESCRIBED in signs or _ID_FORM.fullmatch(value):
                return False
        return not any(map(self._holds_identities, columns))

    def credentials(self) -> set[str]:
        return {value for value in self._signs if not self.is_settled(value) and self.is_credential(value)}

    def _holds_identities(self, column: _Column) -> bool:
        """If one `owner` is an identity then all are, also those that no call listed."""
        if column not in self._of_identities:
            self._of_identities[column] = any(_is_identity(self._signs[each]) for each in self._members[column])
        return self._of_identities[column]


@lru_cache(maxsize=None)  # noqa: UP033 - there are only so many sets of signs
def _is_identity(signs: Sign) -> bool:
    if Sign.IDENTITY in signs or Sign.DOUBTED_ID | Sign.IN_COLLECTION in signs:
        return True
    addressed = Sign.IN_COLLECTION | Sign.ECHOED
    # A credential may stand in a path too, so a doubted value needs both signs.
    return addressed in signs if signs & (Sign.DOUBTED | Sign.DOUBTED_ID) else bool(signs & addressed)


def _is_collection(segment: str) -> bool:
    return segment.replace("-", "").replace("_", "").isalpha() and singular(segment) != segment


@lru_cache(maxsize=16384)
def _sign_of_name(name: str) -> Sign:
    if names.is_paging(name):
        return Sign.DESCRIBED
    if names.is_identity(name):
        return Sign.DOUBTED_ID if names.is_credential_id(name) else Sign.IDENTITY
    if names.hints_at_credential(name):
        return Sign.DOUBTED
    return Sign.DESCRIBED if names.describes(name) else Sign.NONE


def signs_of(field: Field, span: Span) -> Sign:
    """What the words just before a value say of it or, failing that, the name of the member that holds it."""
    named = _sign_of_name(field.parent if field.role == "name" else field.name)
    if named is Sign.IDENTITY and field.is_own_id and names.kind_of(field.parent):
        named = Sign.DOUBTED_ID
    if field.part == "query" and names.names_the_caller(field.name):
        named = Sign.DOUBTED
    if _MEDIA_FILE.match(field.text, span.end):
        return Sign.DESCRIBED
    label = _LABEL.search(field.text, max(span.start - _LABEL_REACH, 0), span.start) if span.start else None
    if not label:
        return named
    word, joint = label.groups()
    said = _sign_of_name(word)
    if not joint.startswith("/"):
        if names.names_the_caller(word):
            return Sign.DOUBTED
        is_parameter = joint.startswith("=")
        return said if is_parameter else named if named is Sign.IDENTITY else said or named
    if _is_collection(word) and (said is not Sign.DOUBTED or names.is_own_address(field.name)):
        return Sign.IN_COLLECTION | (named & Sign.DOUBTED if said is not Sign.DOUBTED else Sign.NONE)
    return named if named is Sign.IDENTITY else said or named
