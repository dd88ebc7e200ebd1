"""Part of the third experiment: which filters, searches, sorts and paging arguments each list takes."""

import re
from collections.abc import Iterator, Sequence
from random import Random

from rea.capture.records import Record
from rea.compare.calls import Call
from rea.explore.experiments.members import Trial
from rea.explore.reader import Query, Reader
from rea.explore.routes import bare, rows_in
from rea.explore.values import distinct
from rea.learn.hints.paging import names_position, role_by_name
from rea.values import clocks, exact, words
from rea.values.exact import Json, JsonObject

_SIZES = ("limit", "page_size", "per_page", "_limit", "pageSize")
_SEARCHES = ("search", "q", "query")
_SORTS = ("sort", "ordering", "order_by", "_sort")
# Ways to compare, by family. When one of a family works, so may the others.
_OPERATORS = (
    ("min_{}", "max_{}", "lt_{}", "gt_{}", "not_{}", "in_{}", "like_{}"),
    ("{}__gte", "{}__lte", "{}__lt", "{}__gt", "{}__in", "{}__icontains"),
    ("{}_gte", "{}_lte", "{}_ne", "{}_like"),
    ("{}_before", "{}_after"),
    ("exclude_{}",),
)
_MOST_FIELDS = 6


class Queries:
    """The arguments that are known to work, by the bare template of their list."""

    def __init__(self, reader: Reader, records: Sequence[Record], random: Random) -> None:
        self._reader, self._random = reader, random
        self._known: dict[str, dict[str, str]] = {}  # each argument, with a value that it took
        for record in records:
            if record.method == "GET" and record.status == 200:
                self._known.setdefault(bare(reader.routes.template(record.path)), {}).update(record.query)

    def trials(self) -> Iterator[list[Trial]]:
        """The trials of each kind of list, on the two of its kind that have the most rows."""
        rows, by_template = self._reader.rows, dict[str, list[str]]()
        for path in sorted(rows, key=lambda path: -len(rows[path])):
            if len(rows[path]) > 2 and self._reader.spelled(path):
                by_template.setdefault(self._reader.routes.template(path), []).append(path)
        for lists in by_template.values():
            steps = self._explore(lists[:2])
            yield [lambda steps=steps: next(steps, None)] * 90  # type: ignore[misc]

    def some(self, path: str, count: int = 1) -> Query:
        """Known arguments of the list, with new values."""
        known = self._arguments(path)
        names = self._random.sample(sorted(known), min(count, len(known)))
        return self._with_values(path, names)

    def _explore(self, lists: Sequence[str]) -> Iterator[None]:
        path, known = lists[0], self._arguments(lists[0])
        for name in list(known):
            yield from self._vary(lists, name)
        for group in self._guesses(path):
            for name, value in group:
                if name in known:
                    break
                is_taken = self._takes(path, name, value)
                yield None
                if is_taken:
                    known[name] = value
                    yield from self._vary(lists, name)
                    break
        for _ in range(min(4, len(known) - 1)):
            self._read(path, self.some(path, 2))
            yield None

    def _vary(self, lists: Sequence[str], name: str) -> Iterator[None]:
        for path in (lists[0], lists[-1], lists[0]):
            self._read(path, self._with_values(path, [name]))
            yield None

    def _guesses(self, path: str) -> Iterator[list[tuple[str, str]]]:
        """Groups of arguments, of which the first that works is enough."""
        rows, known = self._reader.rows[path], self._arguments(path)
        columns = _columns(rows)
        if not any(role_by_name(name) == "size" for name in known):
            yield [(name, "2") for name in _SIZES]
        repeating = [name for name, values in columns.items() if 1 < len(distinct(values)) < len(values)]
        choices = [name for name in repeating if not clocks.read(columns[name][0], dates=True)][:_MOST_FIELDS]
        for name in choices:
            value = exact.spell(max(columns[name], key=columns[name].count))
            is_array = any(type(row.get(name)) is list for row in rows)
            yield [(words.singular(name) if is_array else name, value)]
        if texts := [name for name, values in columns.items() if any(" " in str(value) for value in values)]:
            yield [(name, self._word(columns[texts[0]])) for name in _SEARCHES]
            yield [(name, "-" + texts[0]) for name in _SORTS]
        ordered = [name for name, values in columns.items() if _is_ordered(name, values)][:2]
        for family in _OPERATORS:
            for position, form in enumerate(family):
                fields = (
                    texts if "like" in form or "contains" in form else choices if _picks(form) else ordered
                )
                if position and not any(_fits(each, name) for each in family for name in known):
                    break
                for name in fields[:1]:
                    argument = form.format(
                        re.sub(r"_(date|at)$", "", name) if "before" in family[0] else name
                    )
                    yield [(argument, self._value(path, argument, ""))]

    def _takes(self, path: str, name: str, value: str) -> bool:
        """An argument that is ignored or refused changes nothing or shows nothing, and is not recorded."""
        spelled = self._reader.spelled(path) or path
        plain = self._reader.get(spelled)
        standing = self._reader.standing.get(self._reader.routes.template(path), ())
        answer = self._reader.client.send(Call("GET", spelled, (*standing, (name, value))), is_guess=True)
        if not (plain and answer and (rows := rows_in(answer.json, path))):
            return False
        shown, usual = (
            [self._reader.routes.identity(path, row) for row in each]
            for each in (rows, rows_in(plain.json, path) or [])
        )
        if shown != usual:
            self._reader.record(answer.traffic)
        return shown != usual

    def _read(self, path: str, query: Query) -> None:
        spelled = self._reader.spelled(path) or path
        if len(query) == 1 and role_by_name(query[0][0]) == "size":
            self._reader.pages(spelled, query, most=3)
        else:
            self._reader.get(spelled, query)

    def _arguments(self, path: str) -> dict[str, str]:
        return self._known.setdefault(self._reader.routes.template(path), {})

    def _with_values(self, path: str, names: Sequence[str]) -> Query:
        known = self._arguments(path)
        if any(map(names_position, names)):
            names = [*names, *(name for name in known if role_by_name(name) == "size")]
        standing = dict(self._reader.standing.get(self._reader.routes.template(path), ()))
        return tuple((standing | {name: self._value(path, name, known[name]) for name in names}).items())

    def _value(self, path: str, name: str, earlier: str) -> str:
        columns = _columns(self._reader.rows.get(path, []))
        if role := role_by_name(name):
            return str(self._random.randint(2, 5) if role == "size" else self._random.randint(1, 2))
        if earlier.lstrip("-") in columns:  # It names a field, as a sort does.
            full = [each for each, values in columns.items() if len(values) == len(self._reader.rows[path])]
            signs = ["", "-"] if earlier.startswith("-") or name in _SORTS else [""]
            return self._random.choice(signs) + self._random.choice(full or [earlier.lstrip("-")])
        field = _field_for(name, earlier, columns)
        if not field:
            return earlier
        values = distinct(columns[field])
        if name in _SEARCHES or {"like", "icontains", "contains"} & set(words.words(name)):
            return self._word(values)
        count = 2 if "," in earlier or "in" in words.words(name) else 1
        chosen = self._random.sample(values, min(len(values), count))
        is_date = len(earlier) == 10 and clocks.read(earlier, dates=True)
        return ",".join(exact.spell(value)[: 10 if is_date else None] for value in chosen)

    def _word(self, texts: Sequence[Json]) -> str:
        return str(
            self._random.choice(re.findall(r"[^\W\d]{4,}", " ".join(map(str, texts))) or ["word"])
        ).lower()


def _columns(rows: Sequence[JsonObject]) -> dict[str, list[Json]]:
    found: dict[str, list[Json]] = {}
    for row in rows:
        for name, value in row.items():
            for each in value if type(value) is list else [value]:
                if type(each) in (str, int, float, bool) and each != "":
                    found.setdefault(name, []).append(each)
    return found


def _field_for(argument: str, earlier: str, columns: dict[str, list[Json]]) -> str | None:
    """The field that an argument is named after, or else one that holds its value."""
    named = [name for name in columns if name == argument] or [n for n in columns if words.akin(n, argument)]
    holding = (
        name
        for name, values in columns.items()
        if earlier and any(earlier.lower() in exact.spell(value).lower() for value in values)
    )
    return next(iter(named), None) or next(holding, None)


def _is_ordered(name: str, values: Sequence[Json]) -> bool:
    is_stamp = {"created", "updated", "modified", "id", "position"} & set(words.words(name))
    is_scale = type(values[0]) in (int, float) or clocks.read(values[0], dates=True)
    return bool(is_scale) and not is_stamp and len(distinct(values)) > 2


def _picks(form: str) -> bool:
    return bool({"not", "in", "ne", "exclude"} & set(words.words(form)))


def _fits(form: str, argument: str) -> bool:
    return bool(re.fullmatch(form.format(r"\w+"), argument))
