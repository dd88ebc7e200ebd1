"""A first body for a write that was never recorded, from its schema. Exploring varies it as any other."""

import re

from rea.explore import safety
from rea.explore.values import PROSE
from rea.learn.hints.openapi.document import array_in
from rea.learn.hints.openapi.schemas import Schema
from rea.values.exact import Json
from rea.values.words import words

_DEEPEST = 3
_MOST_OPTIONAL = 5
_HARMLESS = {*PROSE, "color", "colour"}
_BY_FORMAT = {
    "date-time": "2030-01-15T12:00:00Z",
    "date": "2030-01-15",
    "email": f"someone@{safety.EXAMPLE_DOMAIN}",
    "uri": f"https://{safety.EXAMPLE_DOMAIN}/page",
    "url": f"https://{safety.EXAMPLE_DOMAIN}/page",
    "hostname": safety.EXAMPLE_DOMAIN,
    "ipv4": "192.0.2.1",
    "ipv6": "2001:db8::1",
    "uuid": "6f1c2a34-5b7d-4e89-9a0b-1c2d3e4f5a6b",
}
_BY_LAST_WORD = {"color": "#00aabb", "colour": "#00aabb", "date": _BY_FORMAT["date-time"], **_BY_FORMAT}
# With any ending or none, and perhaps a port and a path: `mail.acme.shop`, `redis:6379`, `[::1]`.
_MAY_BE_A_HOST = re.compile(r"(?i)([\w.-]+\.[a-z]{2,}|[a-z][\w.-]*(?=:\d)|localhost)([:/]\S*)?|\S*::\S*")


def sample(schema: Schema, name: str = "", depth: int = 0) -> Json:
    """With the members that are required, and a few for which a value is easily found."""
    if schema.type == "object":
        chosen = _chosen(schema) if depth < _DEEPEST else []
        return {each: sample(schema.members[each], each, depth + 1) for each in chosen}
    if schema.type == "array":
        return [*map(_harmless, array_in(schema.example))] or (
            [sample(schema.element, name, depth + 1)] if depth < _DEEPEST else []
        )
    if schema.choices:
        return schema.choices[0]
    if schema.type == "boolean":
        return False
    if schema.type in ("integer", "number"):
        least = [b.limit + b.is_exclusive for b in schema.bounds() if b.side == "below" and not b.by_length]
        return schema.example if type(schema.example) in (int, float) else max([1, *least])
    last = "".join(words(name)[-1:])
    usual = "Some words" if last in PROSE and last != "name" else "sample"
    return _BY_FORMAT.get(schema.format) or _BY_LAST_WORD.get(last) or _harmless(schema.example) or usual


def _harmless(example: Json) -> Json:
    """The user never sent it, and a description's examples often name the real servers."""
    return safety.EXAMPLE_DOMAIN if type(example) is str and _MAY_BE_A_HOST.fullmatch(example) else example


def _chosen(schema: Schema) -> list[str]:
    required = [name for name in schema.required if name in schema.members]
    optional = {n: m for n, m in schema.members.items() if not (m.is_read_only or n in required)}
    if len(schema.members) == 1:  # It is what the call is about, or wraps those that are.
        return [*required, *optional]
    usable = {
        n: m for n, m in optional.items() if m.type in ("string", "array") and not safety.is_credential(n)
    }
    told = [name for name, member in usable.items() if member.choices or member.example]
    texts = [name for name, member in usable.items() if member.type == "string"]
    plain = [name for name in texts if name.lower() in _HARMLESS]
    # A `user_name` may name something else, so it is the last resort.
    chosen = list(dict.fromkeys([*plain, *told]))[:_MOST_OPTIONAL]
    return [*required, *chosen] or texts[:1]
