"""Values that follow from another value, as the recorded entities show."""

from collections.abc import Iterator, Sequence

from rea.learn.hints.fields import is_secret
from rea.learn.recordings import shapes
from rea.learn.search.samples import Population, Sample
from rea.rules.expression import Constant, Expression, Omitted, constant
from rea.rules.generated import Clock
from rea.rules.inputs import Own, PathValue, Sent
from rea.rules.structures import Table, case_of
from rea.values import clocks, exact, pointers
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT

_MOST_CASES = 12
_LARGEST_CODE = 100  # a rank, a level or a percentage


def known_objects(
    of: Expression, given: Json, value: Json, population: Population, at: str
) -> Iterator[Expression]:
    """An id that is stored as an object, of a kind that no tool lists: the entities show the others."""
    for member in (
        name
        for name, held in value.items()
        if exact.same(held, given) and (shapes.is_identity_like(name) or name == "value")
    ):
        seen = (pointers.get(row, at) for row in population.rows)
        cases: dict[str, Expression] = {
            case_of(o[member]): Constant(o)
            for o in (*seen, value)
            if type(o) is dict and member in o and (len(o) > 1 or len(value) == 1)
        }
        yield Table(of, cases)


def table_by(name: str, cause: str, samples: Sequence[Sample], population: Population) -> Expression | None:
    """The field as a function of another field, if all the entities agree and some value of it recurs."""
    rows = [row for row in population.rows if cause in row]
    is_object = any(type(row[cause]) is dict for row in rows)
    key = Own(pointers.join([cause, "id"] if is_object else [cause]))

    def case(row: JsonObject) -> str:
        return case_of(pointers.get(row, key.pointer))

    may_be_absent = all(name not in row for row in rows) or any(s.value is ABSENT for s in samples)
    groups: dict[str, list[JsonObject]] = {}
    for row in (*rows, *(sample.scope.fields for sample in samples)):
        if name in row or may_be_absent:
            groups.setdefault(case(row), []).append(row)
    initial = [case(row) for row in population.initial if cause in row and (name in row or may_be_absent)]
    recurs = len(set(initial)) < len(initial) or all(type(row[cause]) is bool for row in rows)
    if not recurs or len(groups) > _MOST_CASES:
        return None
    exercised = tuple(dict.fromkeys(case_of(key.produce(sample.scope)) for sample in samples))
    cases = {}
    for label, group in groups.items():
        value = _all_alike([row.get(name, ABSENT) for row in group])
        if value is None or (label in exercised and _may_be_its_own(value, group, population)):
            return None
        cases[label] = value
    by_presence = _by_presence(key, cases)
    if by_presence or not _is_telling(cause, groups, cases, population):
        return by_presence
    return Table(key, cases, exercised=exercised, is_open=True)


def _is_telling(
    cause: str, groups: dict[str, list[JsonObject]], cases: dict[str, Expression], population: Population
) -> bool:
    """A field in which most entities differ gives any other a table, unless it is plainly a choice."""
    is_a_choice = any(type(rows[0].get(cause)) is dict for rows in groups.values())
    if is_a_choice or population.choices(cause) or population.link(cause):
        return True
    ids = {case: {case_of(row.get(population.id_field)) for row in rows} for case, rows in groups.items()}
    shared = [cases[case] for case in groups if len(ids[case]) > 1]
    return any(value != shared[0] for value in shared)


def _by_presence(key: Expression, cases: dict[str, Expression]) -> Expression | None:
    """A flag that only says whether a free text is there, as `paused` may of a `reason`."""
    blank = {case: value for case, value in cases.items() if case in ("null", '""')}
    texts = [value for case, value in cases.items() if case not in blank]
    is_prose = any(" " in case for case in cases)
    if blank and is_prose and len(texts) > 1 and all(value == texts[0] for value in texts):
        return (
            Table(key, blank, otherwise=texts[0]) if texts[0] in (Constant(True), Constant(False)) else None
        )
    return None


def _may_be_its_own(value: Expression, rows: Sequence[JsonObject], population: Population) -> bool:
    """A large number, or its own title, that one entity alone showed says nothing of the next entity."""
    if not isinstance(value, Constant) or len({case_of(row.get(population.id_field)) for row in rows}) > 1:
        return False
    if type(value.value) is str:
        return any(population.tells_apart(name) for name, held in rows[0].items() if held == value.value)
    return type(value.value) in (int, float) and value.value > _LARGEST_CODE


def table_by_collection(name: str, samples: Sequence[Sample], population: Population) -> Expression | None:
    """A value that all entities of one collection share, such as the version of its schema."""
    parameter = next(reversed(list(population.scopes[0].path)), None) if population.scopes else None
    if parameter is None or any(parameter not in sample.scope.path for sample in samples):
        return None
    groups: dict[str, list[Json]] = {}
    for scope in (*population.scopes, *(sample.scope for sample in samples)):
        groups.setdefault(case_of(scope.path[parameter]), []).append(scope.fields.get(name, ABSENT))
    if not all(
        len(values) > 1 and all(exact.same(v, values[0]) for v in values) for values in groups.values()
    ):
        return None
    cases = {case: constant(values[0]) for case, values in groups.items()}
    return Table(PathValue(parameter), cases, Omitted() if Omitted() in cases.values() else None)


def table_by_option(name: str, samples: Sequence[Sample], population: Population) -> Iterator[Expression]:
    """A field with few values, by the one word in every call that is not stored, such as a `preset`."""
    held = [case_of(row.get(name)) for row in population.initial]
    options = [
        member
        for member in samples[0].scope.body
        if all(_is_an_option(s.scope.body.get(member), s.scope.fields) for s in samples)
        and not is_secret(member)
    ]
    if len(options) == 1 and len(set(held)) < len(held) and all(case_of(s.value) in held for s in samples):
        cases = {case_of(sample.scope.body[options[0]]): constant(sample.value) for sample in samples}
        sent = [case_of(sample.scope.body[options[0]]) for sample in samples]
        yield Table(
            Sent(pointers.join(options)), cases, exercised=tuple(c for c in cases if sent.count(c) > 1)
        )


def _is_an_option(sent: Json, stored: JsonObject) -> bool:
    return type(sent) is str and sent.isidentifier() and sent.islower() and sent not in stored.values()


def _all_alike(values: Sequence[Json]) -> Expression | None:
    readings = [reading for value in values if (reading := clocks.read(value))]
    if len(readings) == len(values):
        return Clock(readings[0].format, any_width=True)
    return constant(values[0]) if all(exact.same(value, values[0]) for value in values) else None
