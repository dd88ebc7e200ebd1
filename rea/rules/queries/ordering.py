"""The order of a list: its default, and the sort that a call asks for."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from rea.rules.queries.arguments import Arguments, BadArgument
from rea.rules.queries.fields import Path, dotted, values_at
from rea.rules.queries.operators import instant, number
from rea.rules.queries.rows import IndexedRows, Rows
from rea.values.basis import UNKNOWN, NeedsUnknown
from rea.values.exact import Json, JsonObject
from rea.values.words import squash, truth, words

Collation: TypeAlias = Literal["exact", "caseless", "accentless", "letters", "base32", "number", "clock"]


TEXT_COLLATIONS: tuple[Collation, ...] = ("exact", "caseless", "accentless", "letters")


_DIGITS_LAST = str.maketrans("234567", "abcdef")


def _accentless(text: str) -> str:
    if text.isascii():
        return text.lower()
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))


_COLLATIONS: dict[Collation, tuple[Callable[[str], Json], str]] = {
    "exact": (str, ""),
    "caseless": (str.lower, " ignoring case"),
    "accentless": (_accentless, " ignoring case and accents"),
    "letters": (lambda text: "".join(filter(str.isalnum, _accentless(text))), " by letters and digits alone"),
    "base32": (lambda text: text.translate(_DIGITS_LAST), " as base32, letters before digits"),
    "number": (number, " as a number"),
    "clock": (instant, ""),
}
# How a sort term says its direction: the pattern, and an example.
STYLES = {
    "sign": (re.compile(r"(?P<way>[-+])(?P<word>.+)"), "-{}"),
    "colon": (re.compile(r"(?P<word>.+):(?P<way>asc|desc)", re.I), "{}:desc"),
    "leading": (re.compile(r"(?P<way>asc|desc):(?P<word>.+)", re.I), "desc:{}"),
    "dot": (re.compile(r"(?P<word>.+)\.(?P<way>asc|desc)", re.I), "{}.desc"),
    "space": (re.compile(r"(?P<word>.+) (?P<way>asc|desc)", re.I), "{} desc"),
    "comma": (re.compile(r"(?P<word>.+),(?P<way>asc|desc)", re.I), "{},desc"),
    "capitals": (re.compile(r"(?P<word>.+)_(?P<way>ASC|DESC)"), "{}_DESC"),
    "underscore": (re.compile(r"(?P<word>.+)_(?P<way>asc|desc)"), "{}_desc"),
    "dash": (re.compile(r"(?P<word>.+)-(?P<way>asc|desc)", re.I), "{}-desc"),
    "camel": (re.compile(r"(?P<word>.+)(?P<way>Asc|Desc)"), "{}Desc"),
    "call": (re.compile(r"(?P<way>asc|desc)\((?P<word>.+)\)", re.I), "desc({})"),
}
_BETWEEN_TERMS = re.compile(r",(?!(?:asc|desc)(?:,|$))", re.I)
_MAX_TERMS = 16
_ROWS_DOUBTED = 100


class Key(Struct, frozen=True, omit_defaults=True):
    path: Path = ()  # none: the stored order
    descending: bool = False
    collation: Collation = "exact"
    nulls_high: bool = False
    may_be_text: bool = False  # The recorded numbers would have sorted as text in the same way.

    def rank(self, row: JsonObject) -> tuple[int, Json]:
        value = row.get(self.path[0])
        if type(value) in (dict, list) or len(self.path) > 1 or value is UNKNOWN:
            value = next(iter(values_at(row, self.path)), None)
        if type(value) is str:
            value = _COLLATIONS[self.collation][0](value)
        if type(value) in (int, float, bool):
            return 1, value
        return (2, value) if type(value) is str else (3 * self.nulls_high, 0)

    def orders(self, rows: Sequence[JsonObject]) -> bool:
        return all(a >= b if self.descending else a <= b for a, b in pairwise(map(self.rank, rows)))

    def may_differ(self, rows: Sequence[JsonObject]) -> bool:
        """Whether this key could put the rows in another order."""
        try:
            return not (rows.are_ordered_by(self) if isinstance(rows, IndexedRows) else self.orders(rows))
        except NeedsUnknown:
            return True

    def facing(self, descending: bool | None) -> "Key":
        return self if descending is None else replace(self, descending=descending)

    def describe(self) -> str:
        if not self.path:
            return "stored order" + " reversed" * self.descending
        return f"`{dotted(self.path)}`{' descending' * self.descending}{_COLLATIONS[self.collation][1]}"


def deciding(keys: Sequence[Key]) -> tuple[Key, ...]:
    """The keys up to the stored order, which comes last in any case and leaves no ties."""
    for depth, key in enumerate(keys):
        if not key.path:
            return tuple(keys[: depth + 1])
    return (*keys, Key())


def sort_rows(keys: Sequence[Key], rows: Rows) -> Rows:
    if type(rows) is not list and isinstance(rows, IndexedRows):
        return rows.sorted_by(keys)
    *keys, stored = deciding(keys)
    if stored.descending:
        rows = rows[::-1]
    for key in reversed(keys):
        rows = sorted(rows, key=key.rank, reverse=key.descending)
    return rows


class Term(NamedTuple):
    spelled: str
    descending: bool | None
    style: str

    @property
    def word(self) -> str:
        return squash(self.spelled) or self.spelled


def terms_of(texts: Sequence[str]) -> list[Term]:
    return [_term(part.strip()) for text in texts for part in _BETWEEN_TERMS.split(text) if part.strip()]


def _term(text: str) -> Term:
    for style, (pattern, _) in STYLES.items():
        if match := pattern.fullmatch(text):
            return Term(match["word"], match["way"].lower() in ("-", "desc"), style)
    return Term(text, None, "")


def is_descending(name: str, text: str) -> bool | None:
    """What a direction argument says: `order=desc`, `reverse=true`, `ascending=false`."""
    if text.lower() in ("asc", "ascending", "desc", "descending"):
        return text.lower().startswith("desc")
    said, flag = set(words(name)), truth(text)
    if flag is not None and said & {"reverse", "reversed", "desc", "descending", "asc", "ascending"}:
        return flag != bool(said & {"asc", "ascending"})
    return {"1": False, "-1": True}.get(text)


class Ordering(Struct, frozen=True, omit_defaults=True):
    default: tuple[Key, ...] = ()
    insert: Literal["first", "last", "latest"] = (
        "last"  # "latest": a changed row goes last, as a new one does
    )
    unexplained: bool = False  # no rule reproduces the default order, so stored order stands in
    doubts: tuple[Key, ...] = ()  # fit the capture as well as the default does
    sort: str = ""  # the argument that names fields
    direction: str = ""
    styles: tuple[str, ...] = ()
    keys: dict[str, Key] = {}  # by the word that asks for each, facing as it does when no direction is given
    recorded: dict[str, str] = {}  # the words that the capture sorted by, each as it was spelled
    ties: tuple[Key, ...] = ()  # after the keys that a call names
    ties_follow: bool = False  # they turn round with the first key
    # By filter, the order that replaces the default when it is sent, as relevance does in a search.
    instead: dict[str, tuple[Key, ...]] = {}  # no keys: the recording does not explain it

    def apply(self, arguments: Arguments, rows: Rows) -> tuple[Rows, bool]:
        """The rows in order, and whether that rests on a convention."""
        keys = self.keys_for(arguments)
        rows = sort_rows(keys, rows)
        is_open = keys[0].may_be_text and replace(keys[0], collation="exact").may_differ(rows)
        if terms := terms_of(arguments.get(self.sort, ())):
            return rows, is_open or any(term.word not in self.recorded for term in terms)
        if name := self._reordering(arguments):
            if not self.instead[name] and len(rows) > 1:
                raise BadArgument(name, "lists its rows in an order that the recording does not explain")
            return rows, len(rows) > 1
        doubts = () if self._directions(arguments) else self.doubts
        return rows, is_open or self.unexplained or any(
            key.may_differ(rows[:_ROWS_DOUBTED]) for key in doubts
        )

    def keys_for(self, arguments: Arguments) -> Sequence[Key]:
        terms = terms_of(arguments.get(self.sort, ()))
        ways = self._directions(arguments)
        if not terms:
            keys = self.instead.get(self._reordering(arguments)) or self.default or (Key(),)
            is_turned = ways and ways[0] != keys[0].descending
            return [key.facing(not key.descending) for key in keys] if is_turned else keys
        if len(terms) > _MAX_TERMS:
            raise BadArgument(self.sort, f"takes at most {_MAX_TERMS} fields")
        asked = [self._key(term, ways[at] if at < len(ways) else None) for at, term in enumerate(terms)]
        turned = self.ties_follow and asked[0].descending
        return [*asked, *(key.facing(key.descending != turned) for key in self.ties)]

    def _reordering(self, arguments: Arguments) -> str:
        return next((name for name in self.instead if any(arguments.get(name, ()))), "")

    def _directions(self, arguments: Arguments) -> list[bool | None]:
        texts = [part for text in arguments.get(self.direction, ()) for part in text.split(",") if part]
        ways = [is_descending(self.direction, text) for text in texts]
        if None in ways:
            raise BadArgument(self.direction, f"takes {self.direction_values()}", malformed=True)
        return ways

    def _key(self, term: Term, way: bool | None) -> Key:
        if term.word not in self.keys or (term.style and term.style not in self.styles):
            raise BadArgument(self.sort, f"supports only this: {self.describe_sort()}")
        if (
            term.descending is None
            and way is None
            and "sign" in self.styles
            and term.word not in self.recorded
        ):
            way = False
        return self.keys[term.word].facing(way if term.descending is None else term.descending)

    def direction_values(self) -> str:
        return "asc or desc" if is_descending(self.direction, "true") is None else "true or false"

    def describe_sort(self) -> str:
        names = [
            self.recorded.get(word) or (dotted(key.path) if squash(dotted(key.path)) == word else word)
            for word, key in self.keys.items()
        ][:12]
        if "capitals" in self.styles:
            names = [name.upper() for name in names]
        examples = [f"`{STYLES[style][1].format(names[0])}`" for style in self.styles if names]
        return f"Sorts by one of {', '.join(names)}" + (f"; {examples[0]} descends." if examples else ".")
