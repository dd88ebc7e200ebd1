"""Filters and orders that are spelled as arrays, as objects that a list's query can read."""

from rea.values.exact import Json

_WORDS = {"=": "eq", "!=": "ne", "<": "lt", "<=": "lte", ">": "gt", ">=": "gte", "not in": "nin"}
_SIGNS = {word: sign for sign, word in _WORDS.items()}
_OPERATORS = {*_WORDS, "in", "like", "ilike", "not like", "not ilike", "=like", "=ilike", "child_of"}


def is_condition(value: Json) -> bool:
    return (
        type(value) is list
        and len(value) == 3
        and type(value[0]) is type(value[1]) is str
        and value[1] in _OPERATORS
    )


def is_order(value: Json) -> bool:
    return type(value) is list and len(value) == 2 and str(value[1]).lower() in ("asc", "desc")


def conditions_as_object(conditions: Json) -> Json:
    """`[["age", ">", 3]]` is `{"age": {"gt": 3}}`. Alternatives stay whole, and so are never misread."""
    if type(conditions) is not list or not all(map(is_condition, conditions)):
        return {"or": [{"of": conditions}]}
    found: dict[str, dict[str, Json]] = {}
    for field, operator, value in conditions:
        word = _WORDS.get(operator, operator)
        if word in found.setdefault(field, {}) or value is None:
            return {"or": [{"of": conditions}]}
        found[field][word] = value
    return found


def conditions_as_array(conditions: Json) -> Json:
    if "or" in conditions:
        return conditions["or"][0]["of"]
    return [
        [field, _SIGNS.get(word, word), value]
        for field, tests in conditions.items()
        for word, value in tests.items()
    ]


def order_as_text(order: Json) -> Json:
    if type(order) is not list or not all(map(is_order, order)):
        return order
    return ",".join(f"{field}:{direction.lower()}" for field, direction in order)


def order_as_array(text: str) -> Json:
    terms = (term.partition(":") for term in text.split(","))
    return [[field, direction.upper() or "ASC"] for field, _, direction in terms]
