"""Words under a credential's name that choose what is read, as in `?token=ETH` or `/invites/workshop`."""

import re
from collections import defaultdict

from rea.capture.records import Record
from rea.capture.secrets import names
from rea.capture.secrets.fields import Field
from rea.capture.secrets.known import is_distinctive

_SHORT_WORD = re.compile(r"[^\W\d_]{1,12}+(?:[._-][^\W\d_]{1,12}+)?+\d?|\d[^\W\d_]{1,8}")
_LONGEST_SELECTOR = 8

_Parameter = tuple[str, str]  # an origin and a name


class Selectors:
    """A parameter selects when all its values are short words, and two of them got different replies."""

    def __init__(self) -> None:
        self._first_answers: dict[tuple[_Parameter, str, str], tuple[str, str]] = {}
        self._words: defaultdict[_Parameter, set[str]] = defaultdict(set)
        self._varies: set[_Parameter] = set()
        self._has_other_values: set[_Parameter] = set()

    def learn(self, record: Record) -> None:
        for name, value in record.query:
            if value and names.kind_of(name) and names.may_select(name):
                self._note((record.origin, name), value, record)

    def _note(self, parameter: _Parameter, value: str, record: Record) -> None:
        if len(value) > _LONGEST_SELECTOR or not _SHORT_WORD.fullmatch(value):
            self._has_other_values.add(parameter)
            return
        self._words[parameter].add(value)
        reply = record.response.text
        if reply and 200 <= record.status < 300:  # a wrong credential gets a different reply too
            route = parameter, record.method, record.path
            first_value, first_reply = self._first_answers.setdefault(route, (value, reply))
            if value != first_value and reply != first_reply:
                self._varies.add(parameter)

    def selects(self, origin: str, name: str, value: str) -> bool:
        parameter = origin, name
        is_selector = parameter in self._varies and parameter not in self._has_other_values
        return is_selector and value in self._words[parameter]

    def is_choice(self, origin: str, value: str) -> bool:
        """Whether any parameter selects by this value, which was suspect until a second one was seen."""
        return any(self.selects(origin, name, value) for _, name in self._varies)


class Addresses:
    """Plain `token` members, on an origin that addresses an entity by one.

    Such a word stays in the path, so replacing it in a body would hide nothing and cut the link.
    """

    def __init__(self) -> None:
        self._tokens: set[tuple[str, str]] = set()  # each with its origin
        self._path_ends: set[tuple[str, str]] = set()
        self._origins: set[str] = set()

    def note_path(self, record: Record) -> None:
        self._note(record.origin, record.path.rstrip("/").rpartition("/")[2], self._path_ends)

    def note_member(self, origin: str, field: Field) -> None:
        if _is_plain_token(field):
            self._note(origin, field.text, self._tokens)

    def _note(self, origin: str, value: str, seen: set[tuple[str, str]]) -> None:
        seen.add(key := (origin, value))
        if key in self._tokens and key in self._path_ends:
            self._origins.add(origin)

    def holds(self, origin: str, field: Field) -> bool:
        return origin in self._origins and _is_plain_token(field)


def _is_plain_token(field: Field) -> bool:
    return field.name.lower() == "token" and bool(field.text) and not is_distinctive(field.text)
