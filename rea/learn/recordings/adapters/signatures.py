"""The part that each argument of a method plays."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rea.learn.hints import operations as hints
from rea.learn.hints.arguments import PROJECTION_WORDS
from rea.learn.recordings.adapters.calls import Invoked, Method
from rea.learn.recordings.adapters.kinds import Kind
from rea.learn.recordings.adapters.payloads import Payload
from rea.model.endpoints import Argument
from rea.styles.arguments import FIXED, given, is_blank, several
from rea.styles.conditions import is_condition, is_order
from rea.values import exact, pointers, words
from rea.values.exact import Json
from rea.values.pointers import ABSENT


class Key(NamedTuple):
    at: str
    field: str  # of the entity that it names


class Signature(NamedTuple):
    arguments: tuple[Argument, ...]
    wrappers: tuple[str, ...]
    blank: Json
    batch: str | None


def values_at(calls: Sequence[Invoked], at: str) -> list[Json]:
    return [value for call in calls if not is_blank(value := pointers.get(call.arguments, at))]


def signature_of(
    method: Method, calls: Sequence[Invoked], kind: Kind | None, payload: Payload | None, key: Key | None
) -> Signature:
    wrappers = tuple(_wrappers(method, calls, kind, key, ""))
    batches = (at for at in ("", *wrappers) if method.writes and _is_batch(method, calls, at))
    batch = next(batches, None)
    fixed = {each.at: each for each in method.fixed}
    places = dict.fromkeys(at for call in calls for at, _ in given(call.arguments, wrappers))
    if batch is not None:  # Every element has the members of the first.
        depth = batch.count("/") + 1
        steps = (pointers.split(at) if at.startswith(f"{batch}/") else at for at in places)
        places = dict.fromkeys(
            s if type(s) is str else pointers.join([*s[: depth - 1], 0, *s[depth:]]) for s in steps
        )
    found = [Argument("", "id", "key", values_at(calls, "")[0])] if key and not key.at else []
    for at in () if found else places:
        values = values_at(calls, at)
        if key and at == key.at:
            found.append(Argument(at, key.field, "key", values[0]))
        elif at in fixed:
            found.append(fixed[at])
        elif (number := _count_for(method, payload, at)) is not None:
            found.append(Argument(at, pointers.split(at)[-1], "count", number))
        elif values or not _is_position(at):
            argument = _argument(method, calls, kind, payload, at)
            taken = {each.name for each in found if each.role != "key"}
            name = argument.name if argument.name not in taken else "_".join(pointers.split(at)[-2:])
            found.append(Argument(at, name, argument.role, values[0] if values else None))
    longest = max(calls, key=lambda call: (not call.failed, len(call.arguments)))
    return Signature(tuple(found), wrappers, _blank(longest.arguments, "", found, wrappers, batch), batch)


def _count_for(method: Method, payload: Payload | None, at: str) -> Json:
    """The number that a list gave in place of its rows, if it did whenever this flag was set."""
    if method.writes or not (payload and payload.is_array) or "count" not in words.words(at):
        return None
    given = [call.result for call in method.successes if pointers.get(call.arguments, at) is True]
    return given[0] if given and all(exact.spell(result).isdecimal() for result in given) else None


def _is_position(at: str) -> bool:
    return at.rpartition("/")[2].isdecimal()


def _wrappers(
    method: Method, calls: Sequence[Invoked], kind: Kind | None, key: Key | None, at: str
) -> Iterator[str]:
    steps = (s for value in values_at(calls, at) if type(value) in (dict, list) for s in _steps(value))
    for inner in dict.fromkeys(at + pointers.join([step]) for step in steps):
        if not (key and inner == key.at) and _wraps(method, calls, kind, key, inner):
            yield inner
            yield from _wrappers(method, calls, kind, key, inner)


def _steps(value: Json) -> list[str]:
    return list(value) if type(value) is dict else [str(index) for index in range(len(value))]


def _wraps(method: Method, calls: Sequence[Invoked], kind: Kind | None, key: Key | None, at: str) -> bool:
    values, name = values_at(calls, at), pointers.split(at)[-1]
    held = [*(each.at for each in method.fixed), *([key.at] if key else [])]
    if any(inner.startswith(f"{at}/") for inner in held):
        return True
    if not values or (kind and method.writes and name in kind.fields):
        return False
    is_generic = _is_position(at) or name in hints.WRAPPERS
    if all(type(value) is dict for value in values):
        return is_generic or (method.writes and not (kind and _resembles_field(name, kind)))
    elements = [element for value in values for element in several(value)]
    if (
        any(type(value) is not list for value in values)
        or any(map(is_condition, elements))
        or any(map(is_order, elements))
    ):
        return False
    return (is_generic and any(type(e) in (dict, list) for e in elements)) or _is_batch(method, calls, at)


def _resembles_field(name: str, kind: Kind) -> bool:
    return any(
        words.nouns(name) == words.nouns(field) - set(kind.nouns)
        for field in kind.fields
        if words.nouns(name)
    )


def _is_batch(method: Method, calls: Sequence[Invoked], at: str) -> bool:
    """An array of objects, for each of which the result has an element; or several for an update."""
    sent = [(call, pointers.get(call.arguments, at)) for call in calls if not call.failed]
    arrays = [(call, value) for call, value in sent if type(value) is list]
    if (
        not method.writes
        or not arrays
        or not all(v and all(type(e) is dict and e for e in v) for _, v in arrays)
    ):
        return False

    def has_as_many(call: Invoked, array: list[Json]) -> bool:
        found = [
            call.result,
            *(value for inner, value in pointers.walk(call.result) if inner.count("/") == 1),
        ]
        return any(type(value) is list and len(value) == len(array) for value in found)

    is_alone = all(len(call.arguments) == 1 for call, _ in arrays) and bool(at)
    return all(has_as_many(*pair) for pair in arrays) or (is_alone and any(len(v) > 1 for _, v in arrays))


def _argument(
    method: Method, calls: Sequence[Invoked], kind: Kind | None, payload: Payload | None, at: str
) -> Argument:
    values, name = values_at(calls, at), pointers.split(at)[-1]
    elements = [element for value in values if type(value) is list for element in value]
    if not method.writes:
        if any(map(is_condition, elements)):
            return Argument(at, "filter", "conditions")
        if any(map(is_order, elements)) or (name == "order" and not values):
            return Argument(at, "sort", "order")
        added = _expansions(calls, payload)
        if _lists_fields(calls, payload, at, set(added.values())):
            return Argument(at, "fields", "fields")
        others = (other for call in calls for other, _ in given(call.arguments, ()) if other not in added)
        if at in added and any(_lists_fields(calls, payload, other, set(added.values())) for other in others):
            return Argument(at, added[at], "expansion")
        if name == "cursor" and kind and values and all(kind.shows(kind.identity, one) for one in values):
            return Argument(at, "after")
    # Small numbers are alike by chance, so the learner would want their names to agree.
    is_count = method.writes and all(type(value) is int for value in values) and len(set(values)) > 2
    if is_count and kind and not words.names_identity(name) and name not in kind.fields:
        name = _stored_as(calls, kind, at) or name
    if not name.isdecimal():
        return Argument(at, name)
    known = _stored_as(calls, kind, at) if method.writes else _paging_role(calls, payload, at)
    return Argument(at, known or f"argument_{name}")


def _expansions(calls: Sequence[Invoked], payload: Payload | None) -> dict[str, str]:
    """By argument, the member of its name that it adds."""
    found: dict[str, str] = {}
    for call in (call for call in calls if payload and not call.failed):
        shown = {name for row in (payload.rows(call) if payload else ()) for name in row}
        for at, _ in given(call.arguments, ()):
            first, *rest = words.words(at) or [""]
            if first in hints.EXPANDING_WORDS:
                found.update((at, name) for name in shown if words.squash(name) == "".join(rest))
    return found


def _lists_fields(calls: Sequence[Invoked], payload: Payload | None, at: str, added: set[str]) -> bool:
    is_shown = pointers.split(at)[-1] in PROJECTION_WORDS
    for call in (call for call in calls if not call.failed):
        asked = pointers.get(call.arguments, at)
        if type(asked) is list and asked and not call.selection:
            rows = payload.rows(call) if payload else [call.result]
            shown = {name for row in rows if type(row) is dict for name in row}
            if any(type(name) is not str for name in asked) or len(shown - added - set(asked)) > 1:
                return False
            is_shown |= not shown.isdisjoint(asked)
    return is_shown and any(type(value) is list for value in values_at(calls, at))


def _stored_as(calls: Sequence[Invoked], kind: Kind | None, at: str) -> str:
    """The one field that shows each value that was sent in this position."""
    fields = None
    for call in (call for call in calls if kind and not call.failed):
        value = pointers.get(call.arguments, at)
        later = (
            row for other, row in (kind.sightings if kind else ()) if other is call or other.follows(call)
        )
        showing = {name for row in later for name, held in row.items() if exact.same(held, value)}
        fields = showing if fields is None else fields & showing if showing else fields
    return next(iter(fields)) if fields and len(fields) == 1 else ""


def _paging_role(calls: Sequence[Invoked], payload: Payload | None, at: str) -> str:
    if not (payload and payload.is_array):
        return ""
    sent = (
        (pointers.get(c.arguments, at), pointers.get(c.result, payload.at)) for c in calls if not c.failed
    )
    sizes = [(value, len(rows)) for value, rows in sent if type(value) is int and type(rows) is list]
    if any(value == 0 and rows for value, rows in sizes):
        return "offset"
    return "limit" if any(v == rows for v, rows in sizes) and all(v >= rows for v, rows in sizes) else ""


def _blank(
    value: Json, at: str, arguments: Sequence[Argument], wrappers: Sequence[str], batch: str | None
) -> Json:
    """A position takes `null`, or what holds nothing. A named argument is left out."""
    argument = next((each for each in arguments if each.at == at), None)
    if argument and argument.role in (*FIXED, "fields"):
        return argument.example
    if at and at not in wrappers:
        if not _is_position(at):
            return ABSENT
        return (
            value
            if is_blank(value) or value == 0
            else []
            if argument and argument.role == "conditions"
            else None
        )
    if type(value) is list:
        kept = value[:1] if at == batch else value
        return [
            _blank(element, f"{at}/{index}", arguments, wrappers, batch) for index, element in enumerate(kept)
        ]
    members = {
        n: _blank(v, at + pointers.join([n]), arguments, wrappers, batch) for n, v in (value or {}).items()
    }
    return {name: member for name, member in members.items() if member not in (ABSENT, {})}
