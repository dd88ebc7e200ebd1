"""The argument with which a method names its entity."""

from collections.abc import Iterator

from rea.learn.hints import operations as hints
from rea.learn.recordings.adapters.calls import Invoked, Method
from rea.learn.recordings.adapters.kinds import Kind
from rea.learn.recordings.adapters.payloads import Payload
from rea.learn.recordings.adapters.signatures import Key, values_at
from rea.styles.arguments import several
from rea.styles.conditions import is_condition
from rea.values import exact, pointers, words
from rea.values.exact import Json

_EQUALS = words.vocabulary("eq equals equalto is in exact")


def find_key(method: Method, kind: Kind, payload: Payload | None) -> Key | None:
    found = [
        (rank, at.count("/"), Key(at, field))
        for at in _places(method)
        for field in kind.keys
        if (rank := _rank(method, kind, at, field)) is not None
        and _fits(method, kind, payload, Key(at, field))
    ]
    return min(found, key=lambda each: each[:2])[2] if found else None


def _places(method: Method) -> Iterator[str]:
    """Those that hold an id or an array of them, outside conditions and the arguments that are fixed."""
    fixed = {each.at for each in method.fixed}
    seen = dict.fromkeys(
        at for call in method.calls for at, _ in [("", None), *pointers.walk(call.arguments)]
    )
    for at in seen:
        values = values_at(method.calls, at)
        is_ids = values and all(type(one) in (str, int) for value in values for one in several(value))
        parent = at.rpartition("/")[0]
        is_in_condition = any(map(is_condition, [*values, *values_at(method.calls, parent)]))
        if is_ids and at not in fixed and not is_in_condition and (at or _takes_only_ids(method)):
            yield at


def _takes_only_ids(method: Method) -> bool:
    """As a delete does that answers with as many."""

    def answers_alike(call: Invoked) -> bool:
        found = [call.result, *(value for _, value in pointers.walk(call.result))]
        return any(type(value) is list and len(value) == len(call.arguments) for value in found)

    return method.verb == "delete" and not method.fixed and all(map(answers_alike, method.successes))


def _name_at(at: str) -> str:
    """The member's name, past any operator; empty for a position."""
    steps = [step for step in pointers.split(at) if words.squash(step) not in _EQUALS]
    positions = len(steps) - len([step for step in steps if not step.isdecimal()])
    named = [step for step in steps if not step.isdecimal()]
    if not named or (steps[-1].isdecimal() and named[-1] in hints.WRAPPERS and positions):
        return ""
    return named[-1] if not steps[-1].isdecimal() else "/"  # An element of a named array is no argument.


def _rank(method: Method, kind: Kind, at: str, field: str) -> int | None:
    """How well the argument's name suits the field; the least is the best."""
    name, is_identity = _name_at(at), field == kind.identity
    nouns = (*kind.nouns, *words.words(kind.typename))
    if name == "/":
        return None
    if is_identity and name in (field, f"{field}s"):
        return 0
    if is_identity and (hints.says_id(name, kind.nouns) or hints.says_id(name, nouns)):
        return 2 if name in kind.fields else 0  # A `project.task` has a `project_id` beside its own id.
    if not name:
        return 1 if is_identity else 4
    own = [word for word in map(words.singular, words.words(name)) if word not in nouns]
    if own == [word for word in words.words(field) if word not in nouns] and (own or is_identity):
        return 2 if is_identity else 5 if hints.identity_rank(field, kind.nouns) is None else 3
    is_vague = own in ([], ["id"], ["key"], ["identifier"], ["ref"], ["node", "id"])
    return 4 if is_vague else None


def _fits(method: Method, kind: Kind, payload: Payload | None, key: Key) -> bool:
    sent = [(call, several(pointers.get(call.arguments, key.at))) for call in method.successes]
    naming = [(call, names) for call, names in sent if names]
    if any(
        len(names) > 1 and not any(kind.shows(key.field, name) for name in names[1:])
        for _, names in naming
        if method.writes
    ):
        return False  # These are several arguments, of which the first may be an id.
    if not method.writes:
        return payload is not None and _selects(method, kind, payload, key, naming, len(sent))
    if len(naming) * 2 <= len(sent):
        return not sent and key.field == kind.identity
    if method.verb == "create" and (key.field != kind.identity or method.nouns in kind.subjects):
        return False
    held = [kind.shows_before(key.field, name, call) for call, names in naming for name in names]
    if method.verb == "create":
        return all(held)
    is_shown = any(kind.shows(key.field, name) for _, names in naming for name in names)
    is_named_so = key.field == kind.identity and hints.says_id(_name_at(key.at), kind.nouns)
    return is_named_so or (is_shown if key.field == kind.identity else sum(held) * 2 >= len(held))


def _selects(
    method: Method,
    kind: Kind,
    payload: Payload,
    key: Key,
    naming: list[tuple[Invoked, list[Json]]],
    calls: int,
) -> bool:
    """Whether each read showed only what it named. In a list's filter, an id is one more condition."""
    if payload.is_array:
        steps = [step for step in pointers.split(key.at)[:-1] if not step.isdecimal()]
        is_filter = not hints.WRAPPERS.issuperset(steps) or payload.at.endswith("nodes")
        is_alone = bool(_name_at(key.at)) or all(
            type(pointers.get(call.arguments, key.at)) is list for call, _ in naming
        )
        if is_filter or key.field != kind.identity or not (is_alone or len(naming) == calls):
            return False
    shown = [(names, row) for call, names in naming for row in payload.rows(call) if key.field in row]

    def is_named(names: list[Json], row: Json) -> bool:
        return any(exact.spell(row[f]) in map(exact.spell, names) for f in kind.keys if f in row)

    own = [exact.spell(row[key.field]) in map(exact.spell, names) for names, row in shown]
    return any(own) and all(is_named(names, row) for names, row in shown)
