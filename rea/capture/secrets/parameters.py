"""Whether a query parameter chooses what is read, as in `?token=ETH`, or only lets the caller in."""

import re
from collections import defaultdict

from rea.capture.records import Record
from rea.capture.secrets import json_text, names, randomness

_SHORT_WORD = re.compile(r"(?=.{1,8}$)(?:[^\W\d_]++(?:[._-][^\W\d_]++)?+\d?|\d[^\W\d_]++)")

_Parameter = tuple[str, str]  # an origin and a name


class Parameters:
    """A parameter selects when two of its values got different replies, or a reply shows the one sent."""

    def __init__(self) -> None:
        self._first_answers: dict[tuple[_Parameter, str, str], tuple[str, str]] = {}
        self._values: defaultdict[_Parameter, set[str]] = defaultdict(set)
        self._matters: set[_Parameter] = set()
        self._not_only_words: set[_Parameter] = set()
        self._always_sent: dict[tuple[str, str], set[str]] = {}  # by origin and path, in calls that succeed

    def learn(self, record: Record) -> None:
        if 200 <= record.status < 300:
            sent = {name for name, _ in record.query}
            self._always_sent.setdefault((record.origin, record.path), sent).intersection_update(sent)
        for name, value in record.query:
            if value:
                self._note((record.origin, name), value, record)

    def _note(self, parameter: _Parameter, value: str, record: Record) -> None:
        if not _SHORT_WORD.fullmatch(value):
            self._not_only_words.add(parameter)
        reply = record.response.text or ""
        if record.status >= 400:  # a wrong credential gets a different reply too
            return
        self._values[parameter].add(value)
        if parameter not in self._matters and reply:
            route = parameter, record.method, record.path
            first_value, first_reply = self._first_answers.setdefault(route, (value, reply))
            may_be_data = value.isupper() or randomness.looks_random(value)  # a word may be the user's name
            is_shown = may_be_data and f'"{value}"' in json_text.unescaped(reply)
            if is_shown or (value != first_value and reply != first_reply):
                self._matters.add(parameter)

    def selects_by_word(self, origin: str, name: str) -> bool:
        """Whether a parameter with a credential's name is an argument all the same."""
        parameter = origin, name
        return parameter in self._matters and parameter not in self._not_only_words and names.may_select(name)

    def is_argument(self, record: Record, name: str) -> bool:
        """Whether a parameter with an unexplained value is there to choose.

        A caller's own key never varies, and no call succeeds without it.
        """
        if names.may_be_paging(name):
            return True
        if names.hints_at_credential(name) or names.names_the_caller(name):
            return False
        parameter = record.origin, name
        varies = parameter in self._matters or len(self._values[parameter]) > 1
        is_optional = name not in self._always_sent.get((record.origin, record.path), {name})
        return varies or is_optional or names.searches(name) or names.may_refer(name)

    def is_choice(self, origin: str, value: str) -> bool:
        """Whether any parameter selects by this word, which was suspect until a second one was seen."""
        chosen_by = (name for at, name in self._matters if at == origin and value in self._values[at, name])
        return any(self.selects_by_word(origin, name) for name in chosen_by)
