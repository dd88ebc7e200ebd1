"""Where a method's results hold entities, and which part of them never varies."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rea.learn.hints import operations as hints
from rea.learn.recordings.adapters.calls import Invoked, Method
from rea.values import exact, pointers, words
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT

_DEEPEST = 3


class Payload(NamedTuple):
    at: str
    is_array: bool
    identity: str  # empty for an array that holds no objects

    def rows(self, call: Invoked) -> list[JsonObject]:
        found = pointers.get(call.result, self.at)
        return [row for row in (found if type(found) is list else [found]) if type(row) is dict]


def find_payload(method: Method) -> Payload | None:
    found = list(_payloads(method, ""))
    akin = (each for each in found if not words.nouns(each.at).isdisjoint(method.nouns))
    return next((each for each in (*akin, *found) if each.identity), found[0] if found else None)


def _payloads(method: Method, at: str) -> Iterator[Payload]:
    values = [pointers.get(call.result, at) for call in method.successes]
    arrays = [value for value in values if type(value) is list]
    objects = [value for value in values if type(value) is dict and value]
    if arrays and len(arrays) >= len(objects):
        rows = [[row for row in array if type(row) is dict] for array in arrays]
        if not any(rows) or (identity := _identity(rows, method)):
            yield Payload(at, True, identity if any(rows) else "")
    elif identity := _identity([[one] for one in objects], method, is_alone=True):
        yield Payload(at, False, identity)
    elif at.count("/") < _DEEPEST:
        members = dict.fromkeys(name for one in objects for name in one)
        inner = [each for name in members for each in _payloads(method, at + pointers.join([name]))]
        # An array of texts among many settings is one more setting.
        yield from (each for each in inner if each.identity or len(members) <= 2)


def _identity(lists: Sequence[Sequence[JsonObject]], method: Method, *, is_alone: bool = False) -> str:
    """A lone object is an entity by its name only if the call gave that name."""
    sent = {exact.spell(value) for call in method.calls for _, value in pointers.leaves(call.arguments)}
    ranked = []
    for name in dict.fromkeys(name for rows in lists for row in rows for name in row):
        is_first = all(next(iter(row), None) == name for rows in lists for row in rows)
        rank = hints.identity_rank(name, method.nouns, is_first=is_first and not is_alone)
        held = [[row[name] for row in rows if name in row] for rows in lists]
        if rank is None or any(type(value) not in (str, int) for values in held for value in values):
            continue
        is_given = any(exact.spell(value) in sent for values in held for value in values)
        if all(len(set(v)) == len(v) for v in held) and (hints.is_id_rank(rank) or is_given or not is_alone):
            ranked.append((rank, name))
    return min(ranked)[1] if ranked else ""


def constant_part(results: Sequence[Json], toward: str, calls: Sequence[Invoked], *, is_list: bool) -> str:
    """The longest start of the pointer beside which the results only hold what never varies."""
    at = ""
    for step in pointers.split(toward):
        holders = [pointers.get(result, at) for result in results]
        beside = [{n: v for n, v in each.items() if n != step} for each in holders if type(each) is dict]
        if not is_constant(beside, calls) or (is_list and _tells_of_rows(beside)):
            break
        at += pointers.join([step])
    return at


def _tells_of_rows(beside: Sequence[JsonObject]) -> bool:
    """A total or a flag may be the same in each recorded answer by chance."""
    found = (pair for each in beside[:1] for pair in pointers.leaves(each))
    return any(
        type(value) is not str and at.rpartition("/")[2] not in (*hints.SUCCESS_FLAGS, "error")
        for at, value in found
    )


def is_constant(values: Sequence[Json], calls: Sequence[Invoked]) -> bool:
    """Whether the values are all one, which repeats nothing that a call sent."""
    if any(not exact.same(value, values[0]) for value in values):
        return False
    sent = {exact.spell(v) for c in calls for _, v in pointers.leaves(c.arguments) if type(v) in (str, int)}
    said = {exact.spell(v) for _, v in pointers.leaves(list(values[:1])) if type(v) in (str, int, float)}
    is_varied = len({exact.canonical(call.arguments) for call in calls}) > 1
    return is_varied or not any(text and text in saying for text in sent for saying in said)


def lone_value(results: Sequence[Json], calls: Sequence[Invoked]) -> str | None:
    """A pointer to the only scalar, or array of scalars, that the results have to tell."""
    first = next((result for result in results if result not in (None, ABSENT)), None)
    places = (at for at, value in [("", first), *pointers.walk(first)] if _is_scalars(value))
    found = [at for at in places if type(pointers.get(first, at.rpartition("/")[0])) is not list or not at]
    alone = (at for at in found if constant_part(results, at, calls, is_list=False) == at)
    return next(alone, None)


def _is_scalars(value: Json) -> bool:
    return (
        all(type(each) in (str, int) for each in value) and bool(value)
        if type(value) is list
        else (type(value) in (str, int) and str(value).lower() not in hints.SUCCESS_WORDS)
    )
