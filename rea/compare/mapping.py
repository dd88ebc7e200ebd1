"""The values that one side generated, and what the other side generated in their place."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote, unquote, urlencode

from msgspec.structs import replace

from rea.compare import shapes
from rea.compare.calls import Call, Reply, body_of
from rea.compare.noise import Noise
from rea.compare.pairing import pair_items
from rea.compare.shapes import WORD
from rea.model.etags import unquoted
from rea.values import clocks, exact, pointers
from rea.values.exact import Json, JsonObject

_NUMBER = re.compile(r"\b([0-9]+)\b")
_ETAG = re.compile(r'[^",\s]+')  # one of a header's tags, within any quotes
_OWN_NUMBERS = ("id", "pk", "ID", "Id", "iid", "number")  # a path takes the last one present


class Mapping:
    """From *their* generated values to *ours*, learned from the two sides' replies to each call.

    A value that a call sent, or that both sides `started_with`, is given, not generated: it is
    never mapped, so it has to come back as it is.
    """

    def __init__(self, started_with: Iterable[Json] = ()) -> None:
        self._tokens: dict[str, str] = {}  # one to one, for good
        self._taken: set[str] = set()
        self._numbers: dict[str, list[tuple[str, str]]] = {}  # theirs -> (collection, ours), oldest first
        self._clocks: dict[str, Json] = {}  # the latest, so that a call can quote one back
        self._etags: dict[str, str] = {}  # the latest, without quotes
        self._given: set[str | int] = set()
        self._give(started_with)

    def learn(self, call: Call, theirs: Reply, ours: Reply, noise: Noise) -> None:
        """Take note of a call, as they received it, and of both replies."""
        self._give(call.values())
        if not (200 <= theirs.status < 300 and 200 <= ours.status < 300):
            return
        if "etag" in theirs.headers and "etag" in ours.headers:
            self._etags[unquoted(theirs.headers["etag"])] = unquoted(ours.headers["etag"])
        if call.method == "POST":
            self._learn_numbers(call, theirs.body, ours.body)
        for at, member, their_value, our_value in _scalar_pairs(theirs.body, ours.body, "", ""):
            varies = bool(noise.values_at(at))
            if noise.exhaustive and not varies:
                continue
            if shapes.same_clock_format(their_value, our_value):
                if not self.is_given(their_value):
                    self._clocks[exact.spell(their_value)] = our_value
            elif type(their_value) is str and type(our_value) is str:
                minted = shapes.is_identity(member) and (varies or call.may_write)
                minted |= varies and call.may_write and len(their_value) == len(our_value)
                self._learn_text(their_value, our_value, minted=minted)

    def is_given(self, value: Json) -> bool:
        return _fingerprint(value) in self._given

    def is_known_token(self, theirs: Json) -> bool:
        if type(theirs) is not str:
            return False
        return theirs in self._tokens or (self.is_given(theirs) and shapes.both_random(theirs, theirs))

    def corresponds(self, theirs: Json, ours: Json, member: str) -> bool:
        """Whether two scalars are the same but for the generated values that they are or hold."""
        if shapes.kind(theirs) != shapes.kind(ours):
            return False
        return self._texts_correspond(exact.spell(theirs), exact.spell(ours), member)

    def under_their_names(self, theirs: JsonObject, ours: JsonObject) -> JsonObject:
        """Our object, where theirs keeps an entity under its generated id."""
        names = {self._tokens[name]: name for name in theirs if name in self._tokens}
        return {names.get(name, name): value for name, value in ours.items()} if names else ours

    def _texts_correspond(self, theirs: str, ours: str, member: str) -> bool:
        if self._tokens.get(theirs) == ours:
            return True
        if theirs.isdecimal():
            return any(
                number == ours and (shapes.is_identity(member) or shapes.refers_to(member, collection))
                for collection, number in self._numbers.get(theirs, ())
            )
        theirs = self._with_our_tokens(theirs)
        if "/" not in theirs and "=" not in theirs:  # Outside a link, a number in text may be any number.
            return theirs == ours
        their_parts, our_parts = _NUMBER.split(theirs), _NUMBER.split(ours)
        return len(their_parts) == len(our_parts) and all(
            a == b or any(b == number for _, number in self._numbers.get(a, ()))
            for a, b in zip(their_parts, our_parts, strict=True)
        )

    def translate(self, call: Call) -> Call:
        """The call that means to us what this one meant to them."""
        segments = call.path.split("/")
        path = "/".join(map(self._translate_segment, segments, ["", *segments]))
        content = call.content
        if form := call.form:
            if (translated := self._translate_pairs(form)) != tuple(form):
                content = urlencode(translated)
        elif type(body := body_of(content)) in (dict, list) and (new := self._translate(body, "")) != body:
            content = exact.encode(new).decode()
        conditions = {name: _ETAG.sub(self._our_etag, tags) for name, tags in call.conditions.items()}
        query = self._translate_pairs(call.query)
        return replace(call, path=path, query=query, content=content, conditions=conditions)

    def _our_etag(self, theirs: re.Match[str]) -> str:
        """A client may also have its tag from a body, as a version or a time."""
        return self._etags.get(theirs[0]) or exact.spell(self._translate(theirs[0], ""))

    def _give(self, values: Iterable[Json]) -> None:
        for value in values:
            if exact.spell(value) not in self._clocks:
                self._given.add(_fingerprint(value))
                self._given.update(WORD.findall(value) if type(value) is str else ())

    def _learn_numbers(self, call: Call, theirs: Json, ours: Json) -> None:
        """Small numbers mean nothing on their own, so only a create maps them, within its collection."""
        collection = call.path.rstrip("/").rpartition("/")[2].partition(".")[0]
        if collection.isdecimal() or type(theirs) is not dict:
            return
        for at in ("", *(pointers.join([name]) for name in theirs)):
            pairs = [
                (pointers.get(theirs, f"{at}/{n}"), pointers.get(ours, f"{at}/{n}")) for n in _OWN_NUMBERS
            ]
            numbers = [(str(a), str(b)) for a, b in pairs if str(a).isdecimal() and str(b).isdecimal()]
            for their_number, our_number in numbers:
                self._numbers.setdefault(their_number, []).append((collection, our_number))
            if numbers:
                return

    def _learn_text(self, theirs: str, ours: str, *, minted: bool) -> None:
        is_new_id = minted and not theirs.isdecimal() and WORD.fullmatch(theirs) and WORD.fullmatch(ours)
        if is_new_id or (shapes.both_random(theirs, ours) and not theirs.startswith("/")):
            self._bind(theirs, ours)
        elif shapes.outline(theirs) == shapes.outline(ours):
            for a, b in zip(WORD.findall(theirs), WORD.findall(ours), strict=False):
                if shapes.both_random(a, b):
                    self._bind(a, b)

    def _bind(self, theirs: str, ours: str) -> None:
        if theirs not in self._tokens and ours not in self._taken and not self.is_given(theirs):
            self._tokens[theirs] = ours
            self._taken.add(ours)

    def _translate_segment(self, segment: str, previous: str) -> str:
        stem, dot, suffix = segment.partition(".")
        ours = self._translate(unquote(stem), previous)
        return segment if ours == unquote(stem) else quote(ours, safe="") + dot + suffix

    def _translate_pairs(self, pairs: Iterable[tuple[str, str]]) -> tuple[tuple[str, str], ...]:
        return tuple(
            (name, ",".join(self._translate(part, name) for part in value.split(",")))
            for name, value in pairs
        )

    def _translate(self, value: Json, member: str) -> Json:
        if type(value) is dict:  # In `{"tag": {"id": 3}}` it is `tag` that says what 3 is.
            return {k: self._translate(v, member if k == "id" else k) for k, v in value.items()}
        if type(value) is list:
            return [self._translate(item, member) for item in value]
        text = exact.spell(value)
        for collection, number in reversed(self._numbers.get(text, ())):
            if shapes.refers_to(member, collection):
                return number if type(value) is str else int(number)
        if text in self._clocks:
            return exact.spell(self._clocks[text]) if type(value) is str else self._clocks[text]
        return self._with_our_tokens(value) if type(value) is str else value

    def _with_our_tokens(self, text: str) -> str:
        return self._tokens.get(text) or WORD.sub(lambda word: self._tokens.get(word[0], word[0]), text)


def _fingerprint(value: Json) -> str | int:
    """An instant is the same value however it is spelled."""
    reading = clocks.read(value)
    return reading.instant if reading else exact.spell(value)


def _scalar_pairs(theirs: Json, ours: Json, at: str, member: str) -> Iterator[tuple[str, str, Json, Json]]:
    """The scalars that stand in the same place, after their pointer and the member that holds them."""
    if type(theirs) is dict and type(ours) is dict:
        for name in theirs:
            if name in ours:
                yield from _scalar_pairs(theirs[name], ours[name], at + pointers.join([name]), name)
    elif type(theirs) is list and type(ours) is list:
        for i, j in pair_items(theirs, ours):
            yield from _scalar_pairs(theirs[i], ours[j], f"{at}/{i}", member)
    else:
        yield at, member, theirs, ours
