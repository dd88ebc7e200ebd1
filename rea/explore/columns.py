"""The values that rows hold, by the names under which a call might send them."""

from collections.abc import Iterable, Sequence

from rea.explore.answers import usual_key
from rea.values import exact
from rea.values.exact import Json, JsonObject

_SCALARS = (str, int, float, bool)
_LABELS = ("name", "title", "slug", "username", "login")


def flat(row: JsonObject) -> JsonObject:
    """With `project_id` for `"project": {"id": 3}`, and the members of `attributes` or the like beside it."""
    found: JsonObject = {}
    for name, value in row.items():
        if type(value) is dict and name in ("attributes", "fields", "properties"):
            found |= flat(value)
        elif type(value) is dict and "id" in value:
            found[f"{name}Id" if name != name.lower() else f"{name}_id"] = value["id"]
    return found | row


def reference(value: Json) -> Json:
    """An embedded entity as its identity, and a list of them as theirs."""
    if type(value) is list:
        return [reference(each) for each in value]
    return value[key] if type(value) is dict and (key := usual_key(value)) else value


def label(value: Json) -> Json:
    """Likewise, as its name."""
    if type(value) is list:
        return [label(each) for each in value]
    named = {name.lower(): each for name, each in value.items()} if type(value) is dict else {}
    return next((named[name] for name in _LABELS if name in named), value)


def columns(rows: Iterable[JsonObject]) -> dict[str, list[Json]]:
    """The scalars of each field. A list gives its elements, and an embedded entity its name."""
    found: dict[str, list[Json]] = {}
    for row in rows:
        for name, value in flat(row).items():
            for each in label(value) if type(value) is list else [label(value)]:
                if type(each) in _SCALARS and each != "":
                    found.setdefault(name, []).append(each)
    return found


def distinct(values: Sequence[Json]) -> list[Json]:
    return list({exact.canonical(value): value for value in values}.values())
