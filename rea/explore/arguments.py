"""The arguments that a list may take, each with values that its rows suggest."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from rea.explore import conventions
from rea.explore.columns import columns, distinct
from rea.explore.reader import Query
from rea.explore.safety import is_credential
from rea.explore.values import is_choice
from rea.learn.hints.filters import SEARCH_WORDS
from rea.learn.hints.paging import names_position, role_by_name
from rea.learn.hints.values import OPPOSITES
from rea.values import clocks, exact, words
from rea.values.exact import Json, JsonObject

NOTHING = "unheard"  # a value that no row has
_MOST_FIELDS = 24
_MOST_ANALOGIES = 5
_LONGEST_VALUE = 60


@dataclass(frozen=True)
class Argument:
    name: str
    values: tuple[str, ...]  # the first should change the answer
    hunches: tuple[str, ...] = ()  # values that count only if they list some rows, and others than usual
    beside: Query = ()  # what it is sent with: a size for a page, a sort for a direction
    kind: Literal["filter", "size", "position", "sort"] = "filter"

    def given(self, value: str) -> Query:
        return (*self.beside, (self.name, value))


class Guesses:
    def __init__(self, rows: Sequence[JsonObject], sent: Sequence[JsonObject]) -> None:
        """`sent` are the members of the recorded writes to such rows."""
        self._count, self._sent = len(rows), columns(sent)
        self._arrays = {name for row in rows for name, value in row.items() if type(value) is list}
        usable = (
            (name, values)
            for name, values in columns(rows).items()
            if not (is_credential(name) or str(values[0]).startswith(("http", "/")))
        )
        self._columns = dict(usable)
        self._texts = [name for name, values in self._columns.items() if _is_text(name, values)]
        self._ordered = sorted(
            (name for name, values in self._columns.items() if _is_ordered(name, values)), key=_is_stamp
        )

    def like(self, name: str, earlier: str) -> Argument:
        """An argument that was recorded with this value, here or for another list."""
        said, last = set(words.words(name)), name.rpartition(".")[2]
        if role_by_name(last) == "size":
            return self.size(name)
        if names_position(last) and earlier.isdecimal():
            return self.position(name, ())
        if said & {"sort", "order", "ordering", "orderby"} and earlier.lower() not in ("asc", "desc"):
            return self.sort(name, earlier)
        field = self._field_for(name, earlier)
        if last in SEARCH_WORDS or said & {"like", "contains", "icontains"}:
            found = self.search(name, [field] if field and last not in SEARCH_WORDS else self._texts)
            return Argument(name, (earlier,), tuple(self._terms())) if ":" in earlier else found
        if clocks.read(earlier, dates=True) and (dates := self._dates(field)):
            return Argument(name, tuple(value[: 10 if len(earlier) == 10 else None] for value in dates))
        if field and not (words.truth(earlier) is not None and not self._akin(name)):
            found = self._equals(name, field, as_array=earlier.startswith("["))
            return replace(found, values=(*found.values, earlier))
        return Argument(name, (earlier,), (*opposites([earlier]), "all"))

    def size(self, name: str) -> Argument:
        sizes = (min(2, self._count - 1), 3, 100)
        return Argument(name, tuple(map(str, sizes)), kind="size")

    def position(self, name: str, size: Query) -> Argument:
        steps = (2, 1, 40) if role_by_name(name) == "page" else (1, 3, self._count + 40)
        return Argument(name, tuple(map(str, steps)), beside=size, kind="position")

    def equalities(self) -> Iterator[Argument]:
        """Fields with few values come first."""
        fields = sorted(self._columns, key=lambda name: not is_choice(name, self._columns[name]))
        for field in [name for name in fields if not _is_stamp(name)][:_MOST_FIELDS]:
            stem = re.sub(r"^is_|_id$|Id$", "", field)
            names = [field, words.singular(field)] if field in self._arrays else [field]
            names += [f"{field}s"] * (f"{field}_id" in self._columns)
            names += [stem] * (stem not in self._columns)
            yield from (self._equals(name, field) for name in dict.fromkeys(names))

    def analogous(self, recorded: str, *, in_a_body: bool) -> Iterator[list[Argument]]:
        """For each field with few values, the arguments for it in the style of `filter[name][like]`."""
        named = (
            re.fullmatch(rf"(|.*[\W_]){re.escape(field)}([\W_].*|)", recorded) for field in self._columns
        )
        head, tail = next(
            (found.groups() for found in named if found and found[0] not in self._columns), ("", "")
        )
        choices = [name for name, values in self._columns.items() if is_choice(name, values)]
        fields = [name for name in self._columns if name in (*choices, *self._arrays) and not _is_stamp(name)]
        for field in fields[:_MOST_ANALOGIES] if head or tail else ():
            guessed: dict[str, Argument] = {}
            for operator in (*conventions.EQUALS, *conventions.AMONG):
                name = head + field + re.sub(r"[A-Za-z]+", operator, tail, count=1)
                guessed.setdefault(
                    name, self._equals(name, field, in_a_body and operator in conventions.AMONG)
                )
            yield list(guessed.values())

    def search(self, name: str, fields: Sequence[str] | None = None) -> Argument:
        """A word of each text, to show which are searched; then parts of words, capitals, and two words."""
        rare = [_rare_words(self._columns[field]) for field in (self._texts if fields is None else fields)]
        found = list(dict.fromkeys(each[0] for each in rare if each))[:5]
        if not found:
            return Argument(name, ())
        more = next(filter(None, rare))
        spelled = (found[0][1:-1], more[-1].upper(), more[len(more) // 2][:3], NOTHING)
        return Argument(name, (*found, *spelled))

    def sort(self, name: str, earlier: str = "") -> Argument:
        """By each field, in the form of an earlier value such as `-title` or `NAME_ASC`."""
        fields = [field for field in self._columns if field not in self._arrays]
        fields = [field for field in fields if len(distinct(self._columns[field])) > 1]
        fields.sort(key=lambda field: (field not in self._texts[:1], field not in self._ordered))
        style = re.fullmatch(r"(-?)(.*?)([_:., ](?:asc|desc))?", earlier, re.I)
        sign, _, suffix = style.groups("") if style else ("", "", "")
        spelled = (sign + (field.upper() if earlier.isupper() else field) + suffix for field in fields[:10])
        values = tuple(filter(None, dict.fromkeys([earlier, *spelled])))
        return Argument(name, values[:1], values[1:], kind="sort")

    def switches(self) -> Iterator[Argument]:
        """Arguments that bring back the rows which a list hides."""
        states = [word for name in self._columns for word in words.words(name) if word.endswith("ed")]
        hidden = dict.fromkeys([*conventions.HIDDEN_STATES, *(w for w in states if not _is_stamp(w))])
        names = [form.format(state) for state in hidden for form in conventions.SWITCH_FORMS]
        yield from (Argument(name, ("true", "false")) for name in (*conventions.SWITCHES, *names))

    def comparisons(self) -> Iterator[list[Argument]]:
        """Families of operators, such as `min_year` and `max_year`."""
        choices = [n for n, values in self._columns.items() if 2 < len(distinct(values)) < len(values)]
        for forms in conventions.BOUNDS:
            yield [each for field in self._ordered[:4] for each in self._bounds(forms, field)]
        for form in conventions.MATCHES:
            yield [self.search(form.format(field), [field]) for field in self._texts[:1]]
        for form in conventions.SELECTIONS:
            yield [self._equals(form.format(field), field) for field in choices[:1]]
        if dates := self._dates(None):
            days = tuple(value[:10] for value in dates)
            yield [Argument(name, days, dates[:1]) for name in conventions.PERIODS]
        if self._texts:
            yield [Argument(name, tuple(self._columns)[:3]) for name in conventions.PROJECTIONS]

    def _terms(self) -> Iterator[str]:
        """For a search that takes terms such as `tag:work` and `is:unread`."""
        for field, values in list(self._columns.items())[:_MOST_FIELDS]:
            key = words.singular(field.lower())
            if type(values[0]) is bool:
                yield from (f"is:{key}", f"is:un{key}")
            elif type(values[0]) is str and not (words.names_identity(field) or field in self._ordered):
                yield from (f"{key}:{word}" for word in _rare_words(values)[:3])

    def _equals(self, name: str, field: str, as_array: bool = False) -> Argument:
        if as_array:  # in the body of a POST
            values = list(self._equals(name, field).values)
            return Argument(name, tuple(map(exact.spell, [*([each] for each in values), values[:2]])))
        held, sent = _commonest(self._columns[field]), _commonest(self._sent.get(field, []))
        if len(held) == 1 and len(self._columns[field]) == self._count:  # Rows with others may be hidden.
            held = [*opposites(held), *(value for value in sent if value not in held), *held]
        values = [value for value in held if len(value) <= _LONGEST_VALUE][:4]
        if field in self._texts:
            word = _rare_words(self._columns[field])[:1]
            return Argument(name, (*values[:1], *word, NOTHING), tuple(f"~{each}" for each in word))
        if type(self._columns[field][0]) is bool:
            return Argument(name, tuple(values))
        is_state = bool(words.nouns(field) & {"state", "status"})
        hunches = [",".join(values[:2])] * (len(values) > 1) + ["all", "*", "closed", "open"] * is_state
        missing = "987654" if held[-1].isdecimal() else NOTHING
        recased = [value.swapcase() for value in held[-1:] if re.fullmatch(r"[A-Za-z_]+", value)]
        return Argument(
            name, (*values, missing, *recased), tuple(each for each in hunches if each not in values)
        )

    def _bounds(self, forms: Sequence[str], field: str) -> Iterator[Argument]:
        values = _middles(self._columns[field])
        stem = re.sub(r"_(date|at|on|time)$", "", field)
        for name in dict.fromkeys(form.format(each) for each in (field, stem) for form in forms):
            yield Argument(name, values, tuple(value[:10] for value in values[:1] if len(value) > 10))

    def _dates(self, field: str | None) -> tuple[str, ...]:
        fields = (name for name in (field, *self._ordered) if name and name in self._ordered)
        dated = (name for name in fields if clocks.read(self._columns[name][0], dates=True))
        return next((_middles(self._columns[name]) for name in dated), ())

    def _akin(self, argument: str) -> list[str]:
        return [name for name in self._columns if name == argument] or [
            name for name in self._columns if words.akin(name, argument) or name in argument.split(".")
        ]

    def _field_for(self, argument: str, earlier: str) -> str | None:
        """The field that an argument is named after, or else one that holds its value."""
        holding = (
            name
            for name, values in self._columns.items()
            if len(earlier) > 2 and any(earlier.lower() in exact.spell(value).lower() for value in values)
        )
        return next(iter(self._akin(argument)), None) or next(holding, None)


def _commonest(values: Sequence[Json]) -> list[str]:
    return [value for value, _ in Counter(map(exact.spell, values)).most_common()]


def opposites(values: Sequence[str]) -> list[str]:
    return [pair[1 - pair.index(value)] for value in values for pair in OPPOSITES if value in pair]


def _rare_words(texts: Sequence[Json]) -> list[str]:
    """Those that some of the texts have and others lack, the commonest first."""
    found = Counter(
        word for text in texts for word in dict.fromkeys(re.findall(r"[a-z]{4,}", str(text).lower()))
    )
    return [word for word, count in found.most_common() if count < max(2, len(texts))]


def _middles(values: Sequence[Json]) -> tuple[str, ...]:
    ordered = sorted(distinct([value for value in values if type(value) is not bool]), key=_sort_key)
    picked = (ordered[len(ordered) * share // 6] for share in (3, 2, 5))
    return tuple(dict.fromkeys(map(exact.spell, picked)))


def _sort_key(value: Json) -> tuple[float, str]:
    return (0, value) if type(value) is str else (value, "")


def _is_text(name: str, values: Sequence[Json]) -> bool:
    if type(values[0]) is not str or clocks.read(values[0], dates=True):
        return False
    is_named = words.words(name)[-1:] in (("name",), ("title",), ("email",))
    return is_named or (any(" " in str(value) for value in values) and not is_choice(name, values))


def _is_stamp(name: str) -> bool:
    return bool({"created", "updated", "modified", "position"} & set(words.words(name))) or name == "id"


def _is_ordered(name: str, values: Sequence[Json]) -> bool:
    is_scale = type(values[0]) in (int, float) or clocks.read(values[0], dates=True)
    return bool(is_scale) and not words.names_identity(name) and len(distinct(values)) > 2
