"""A call's arguments as one flat table, whether they came in the query, the path or a body.

A query parameter keeps its name. A member of a body is named by its pointer (`/name/like`), a
member of JSON in the query by both (`filter/name/like`), and a path parameter in braces.
"""

import re
from collections.abc import Iterator
from typing import TypeAlias

from rea.errors import BadInput, Refusal
from rea.rules.queries import rison
from rea.rules.queries.calls import ListCall
from rea.values import exact
from rea.values.exact import Json
from rea.values.words import squash, vocabulary, words

Arguments: TypeAlias = dict[str, tuple[str, ...]]

SORT_NAMES = vocabulary(
    "sort sorts sortby sorting sortfield sortkey sortcolumn sorton order orderby ordering orderfield o"
    " ordercolumn"
)
_FIELD_KEYS = vocabulary("field fieldname key property column col attribute name id")
_OPERATOR_KEYS = vocabulary("op opr operator operation comparator comparison condition type")
_VALUE_KEYS = vocabulary("value values val")
DIRECTION_KEYS = vocabulary("direction dir sortdir order sortorder desc descending asc ascending reverse")
_ONE_CLAUSE = [{field, "value"} for field in ("field", "column", "col")]
_SORT_BY_MEMBER = re.compile(r"(/?[\w$]+)[/\[]([\w.]+)\]?")


class BadArgument(Refusal):
    """A refusal that is one argument's doing."""

    def __init__(self, name: str, problem: str, malformed: bool = False) -> None:
        super().__init__(f"`{name}` {problem}", "unsupported_query", malformed)
        self.name = name

    def __reduce__(self) -> tuple[type[Refusal], tuple[str, str, bool]]:
        return Refusal, (self.message, self.code, self.malformed)


def arguments_of(call: ListCall) -> Arguments:
    found: dict[str, list[str]] = {}
    for name, values in _pairs(call):
        if len(values) == 1 and values[0].lower() in ("asc", "desc", "1", "-1"):
            name, values = _sort_term(name, values[0])
        found.setdefault(name, []).extend(values)
    return {name: tuple(values) for name, values in found.items()}


def query_name(name: str) -> str:
    """The query parameter that carries an argument; empty for one of the body or the path."""
    return "" if name.startswith("{") else re.split("[/ ]", name, maxsplit=1)[0]


def _pairs(call: ListCall) -> Iterator[tuple[str, list[str]]]:
    for name, text in call.query:
        yield from _flatten(name or "=", _embedded_json(text))
    for name, text in call.path.items():
        yield f"{{{name}}}", [text]
    if call.body is not None:
        yield from _flatten("" if type(call.body) is dict else "/", call.body)


def _embedded_json(text: str) -> Json:
    is_rison = text.startswith(("(", "!(")) and text.endswith(")")
    if not is_rison and text[:1] + text[-1:] not in ("{}", "[]"):
        return text
    try:
        return exact.parse(rison.as_json(text) if is_rison else text)
    except BadInput:
        return text


def _flatten(name: str, value: Json) -> Iterator[tuple[str, list[str]]]:
    if type(value) is dict and name and value.keys() in _ONE_CLAUSE:
        yield from _clause(name, value)
    elif type(value) is dict:
        for key, member in value.items():
            yield from _flatten(name if squash(key) == "and" else f"{name}/{key}", member)
    elif type(value) is list and any(type(item) is dict for item in value):
        if words(name)[-1:] == ("or",):  # alternatives stay whole, so they are never read as all required
            yield name, [exact.spell(value)]
        else:
            for item in value:
                yield from _clause(name, item)
    elif value is not None:
        yield name, [exact.spell(item) for item in (value if type(value) is list else [value])]


def _clause(name: str, item: Json) -> Iterator[tuple[str, list[str]]]:
    """One item of a list such as `[{field, op, value}]` or `[{field, direction}]`."""
    members = {squash(key): member for key, member in item.items()} if type(item) is dict else {}
    field, operator, value, direction = (
        next((key for key in members if key in keys), "")
        for keys in (_FIELD_KEYS, _OPERATOR_KEYS, _VALUE_KEYS, DIRECTION_KEYS)
    )
    if field and value and members.keys() <= {field, operator, value}:
        steps = [exact.spell(members[key]) for key in (field, operator) if key]
        yield from _flatten("/".join([name, *steps]), members[value])
    elif field and len(members) == 2 and str(members.get(direction)).lower() in ("asc", "desc"):
        yield name, [f"{members[field]}:{members[direction]}"]
    else:
        yield from _flatten(name, item)


def _sort_term(name: str, value: str) -> tuple[str, list[str]]:
    """`order[title]=desc` is `order=title:desc`."""
    match = _SORT_BY_MEMBER.fullmatch(name)
    if match and squash(match[1]) in SORT_NAMES and squash(match[2]) not in DIRECTION_KEYS:
        return match[1], [f"{match[2]}:{ {'1': 'asc', '-1': 'desc'}.get(value, value) }"]
    return name, [value]
