"""What a recording shows its random-looking values to be. One that it does not explain is a credential."""

import re
from collections import defaultdict
from functools import cache

from rea.capture.records import Record
from rea.capture.secrets import names, randomness
from rea.capture.secrets.fields import Field
from rea.capture.secrets.signs import Sign, is_collection, signs_of, word_before
from rea.values.words import singular

# A picture or document in base64, and the public half of a key.
_PUBLIC = re.compile(
    r"(?:data:[\w/+.-]+;base64,|iVBORw0KGgo|/9j/4|R0lGOD|JVBERi0|sha\d+-|(?:ssh-\w+|ecdsa-sha2-\w+) )[\w+/]+"
    r"|-----BEGIN (?:CERTIFICATE|[A-Z ]*PUBLIC KEY)[^-]*-----[^-]+"
)
_LENGTH_SLACK = 2  # ids that spell a number lose their leading zeros
_Column = tuple[str, str, str, str]  # an origin, a member's parent and name, and the form of its value


class Roles:
    def __init__(self) -> None:
        self._signs: dict[str, Sign] = {}
        self._columns: defaultdict[str, set[_Column]] = defaultdict(set)
        self._members: defaultdict[_Column, set[str]] = defaultdict(set)
        self._collections: set[str] = set()
        self._linked: dict[str, str] = {}  # the segment before each value that a link holds
        self._sent: set[str] = set()
        self._offered: set[tuple[str, str]] = set()  # a path, and a value that may lead to its next page
        self._owners_listed: set[str] = set()  # by the present call; one that two rows share is a reference
        self._identity_forms: set[tuple[int, bool, bool]] = set()
        self._explained: dict[_Column, bool] = {}  # forgotten whenever something is learned

    def note(self, value: str, sign: Sign) -> None:
        signs = self._signs[value] = _both(self._signs.get(value, Sign.NONE), sign)
        if _is_identity(signs):
            self._identity_forms.add(randomness.form_of(value))
        self._explained.clear()

    def note_all(self, text: str, sign: Sign) -> None:
        for span in randomness.spans(text):
            self.note(span.value, sign)

    def learn_call(self, record: Record) -> None:
        self._owners_listed.clear()
        self.note_all(record.origin, Sign.IDENTITY)
        segments = record.path.strip("/").split("/")
        self._collections.update(singular(each.lower()) for each in segments if is_collection(each))
        for span in randomness.spans(record.path):
            if record.status < 300 and span.value in (record.response.text or ""):
                self.note(span.value, Sign.ECHOED)
        *_, before, target = "", *segments
        if record.status == 404:
            self.note_all(target, Sign.MISSING)
        elif record.method in ("PUT", "PATCH", "DELETE") and not names.hints_at_credential(before):
            self.note_all(target, Sign.IN_COLLECTION)

    def learn(self, field: Field, record: Record) -> None:
        spans = randomness.spans(field.text)
        for span in spans:
            sign = signs_of(field, span)
            word, joint = word_before(field.text, span)
            if joint.startswith("/"):
                self._linked[span.value] = singular(word.lower())
            if sign is Sign.IDENTITY and field.steps[1:] == ["id"] and names.is_login(record.path):
                sign = Sign.DOUBTED_ID
            if sign is Sign.DESCRIBED and names.issues_credentials(record.method, record.path):
                sign = Sign.NONE  # a new token may be called `sha1`
            if self._learn_paging(span.value, field, record):
                sign = Sign.PAGE_TOKEN
            if names.may_refer(field.name) and field.steps[-2:-1] == ["*"]:
                if span.value in self._owners_listed:
                    sign = _both(sign, Sign.DESCRIBED)
                self._owners_listed.add(span.value)
            self.note(span.value, sign if record.status == 404 else _both(sign, Sign.PRESENT))
            if not field.is_pair and " " not in field.text and field.part != "path":
                name = field.name if field.role == "string" else ""
                has_capitals = bool(re.search("[G-Z]", span.value))
                for length in range(len(field.text), len(field.text) + _LENGTH_SLACK + 1):
                    column = record.origin, field.parent, name, f"{span.start} {length} {has_capitals}"
                    self._columns[span.value].add(column)
                    self._members[column].add(span.value)
        if spans and (public := [match.span() for match in _PUBLIC.finditer(field.text)]):
            for span in spans:
                if any(start < span.end and span.start < end for start, end in public):
                    self.note(span.value, Sign.DESCRIBED)

    def _learn_paging(self, value: str, field: Field, record: Record) -> bool:
        """Whether a reply offers the value first, in a link to the same list or to be sent back to it."""
        if not field.is_received:
            self._sent.add(value)
            return (record.path, value) in self._offered
        if value in self._sent or not (field.is_paging or names.may_be_paging(field.name)):
            return False
        self._offered.add((record.path, value))
        return field.text.startswith("?") or f"{record.path}?" in field.text

    def is_settled(self, value: str) -> bool:
        """Whether the value is an identity or a page token, whatever else is learned of it."""
        return bool(self._signs.get(value, Sign.NONE) & (Sign.IDENTITY | Sign.PAGE_TOKEN))

    def is_credential(self, value: str, here: Sign = Sign.NONE) -> bool:
        """`here` adds the signs of a place that was not learned from."""
        signs = _both(self._signs.get(value, Sign.NONE), here)
        if _explain(signs):
            return False
        if not _doubt(signs):
            if self._linked.get(value) in self._collections or self._is_reference(value):
                return False
            parts = [part for part in re.split(r"[/_-]", value) if len(part) >= randomness.SHORTEST]
            if parts and value not in parts and all(map(self.is_settled, parts)):  # `ID/12`, `ID_ID`
                return False
        return not any(map(self._is_explained, self._columns.get(value, ())))

    def credentials(self) -> set[str]:
        return {value for value in self._signs if self.is_credential(value)}

    def _is_reference(self, value: str) -> bool:
        """Whether a member named for an owner or a collection holds it, and identities look like it."""
        return randomness.form_of(value) in self._identity_forms and any(
            names.may_refer(name) or names.last_noun(name) in self._collections
            for _, _, name, _ in self._columns.get(value, ())
        )

    def _is_explained(self, column: _Column) -> bool:
        """If one `owner` is an identity then all are, also those that no call listed. So with page tokens."""
        if column not in self._explained:
            signs = (self._signs[each] for each in self._members[column])
            self._explained[column] = any(_is_identity(each) or Sign.PAGE_TOKEN in each for each in signs)
        return self._explained[column]


@cache  # here and below: there are few sets of signs, and working with flags is slow
def _both(one: Sign, other: Sign) -> Sign:
    return one | other


@cache
def _doubt(signs: Sign) -> bool:
    return bool(signs & (Sign.DOUBTED | Sign.DOUBTED_ID))


@cache
def _explain(signs: Sign) -> bool:
    names_nothing = Sign.MISSING in signs and Sign.PRESENT not in signs
    is_described = Sign.DESCRIBED in signs and not _doubt(signs)
    return _is_identity(signs) or Sign.PAGE_TOKEN in signs or is_described or names_nothing


@cache
def _is_identity(signs: Sign) -> bool:
    if Sign.IDENTITY in signs or Sign.DOUBTED_ID | Sign.IN_COLLECTION in signs:
        return True
    addressed = Sign.IN_COLLECTION | Sign.ECHOED
    # A credential may stand in a path too, so a doubted value needs both signs.
    return addressed in signs if _doubt(signs) else bool(signs & addressed)
