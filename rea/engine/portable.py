"""The part of JSON Schema that the Anthropic, OpenAI and Gemini APIs all accept.

One schema that an API dislikes fails the agent's whole request. A portable schema may allow more than the
original did, so whoever answers a call checks the arguments itself.
"""

import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import count

from rea.errors import Refusal
from rea.rules.expression import quoted
from rea.values.exact import Json, JsonObject

_LONGEST_NAME = 64
_NAME = re.compile(rf"[A-Za-z_][A-Za-z0-9_]{{0,{_LONGEST_NAME - 1}}}")  # Gemini's rule, the strictest
_SIGNS = str.maketrans({"<": "_lt_", ">": "_gt_", "!": "_not_"})
_ANY_ELEMENT = ("string", "number", "boolean", "object", "null")
_BOUNDS = {
    "array": ("minItems", "maxItems"),
    "integer": ("minimum", "maximum"),
    "number": ("minimum", "maximum"),
}


@lru_cache(maxsize=1024)
def portable_names(names: tuple[str, ...]) -> Mapping[str, str]:
    """A distinct portable name for each name. `page[limit]` becomes `page_limit`, and `page` stays."""
    chosen = {name: name for name in names if _NAME.fullmatch(name)}
    taken = set(chosen)
    for name in sorted(set(names) - taken):
        words = "_".join(re.findall("[A-Za-z0-9]+", name.translate(_SIGNS)))
        stem = words if words[:1].isalpha() else f"arg_{words}".rstrip("_")
        suffixes = (f"_{number}" if number > 1 else "" for number in count(1))
        numbered = (stem[: _LONGEST_NAME - len(suffix)] + suffix for suffix in suffixes)
        chosen[name] = next(each for each in numbered if each not in taken)
        taken.add(chosen[name])
    return {name: chosen[name] for name in names}


def portable_schema(schema: JsonObject) -> JsonObject:
    """The schema with portable names, one type in each alternative, and only the keywords that all know."""
    said = [schema.get("description", "")]
    choices = schema.get("enum", ())
    # Gemini's `enum` holds only text that is not empty.
    is_text = all(type(choice) is str and choice for choice in choices)
    if not is_text:
        said.append(f"One of: {', '.join(quoted(choice, 500) for choice in choices)}.")
    if "anyOf" in schema:
        alternatives = [portable_schema(each) for each in schema["anyOf"]]
    elif choices and is_text:
        alternatives = [{"type": "string", "enum": list(choices)}]
    else:
        alternatives = [_of_type(kind, schema) for kind in _types(schema)]
    about = {"description": " ".join(filter(None, said))} if any(said) else {}
    if len(alternatives) > 1:
        # Gemini on Vertex AI allows nothing beside `anyOf`.
        return {"anyOf": [about | each for each in alternatives]}
    return alternatives[0] | about | ({"default": schema["default"]} if "default" in schema else {})


def _types(schema: JsonObject) -> list[str]:
    stated = schema.get("type") or [*_ANY_ELEMENT, "array"]
    types = [stated] if type(stated) is str else list(stated)
    return ["string", "null"] if types == ["null"] else types  # to Gemini, null alone is no type


def _of_type(kind: str, schema: JsonObject) -> JsonObject:
    portable = {"type": kind} | {bound: schema[bound] for bound in _BOUNDS.get(kind, ()) if bound in schema}
    if kind == "array":
        portable["items"] = portable_schema(schema.get("items") or {"type": _ANY_ELEMENT})
    if kind == "object":
        members = schema.get("properties", {})
        names = portable_names(tuple(members))
        portable["properties"] = {names[name]: _member(name, names[name], members[name]) for name in members}
        if required := schema.get("required"):
            portable["required"] = [names[name] for name in required]
    return portable


def _member(name: str, portable_name: str, schema: JsonObject) -> JsonObject:
    if portable_name != name:
        schema = schema | {"description": f"Sent as {quoted(name)}. {schema.get('description', '')}".strip()}
    return portable_schema(schema)


def has_other_names(schema: JsonObject) -> bool:
    """Whether the portable form of this schema renames anything."""
    members = schema.get("properties", {})
    inner = [*members.values(), *filter(None, [schema.get("items")])]
    return not all(map(_NAME.fullmatch, members)) or any(map(has_other_names, inner))


def renamed(value: Json, schema: JsonObject, *, to_portable: bool) -> Json:
    """The value with the schema's own names, or else with the portable ones. It may come with either."""
    if type(value) is list and schema.get("items"):
        return [renamed(element, schema["items"], to_portable=to_portable) for element in value]
    if type(value) is not dict or not (members := schema.get("properties")):
        return value
    portable = portable_names(tuple(members))
    original = {other: name for name, other in portable.items()}
    result: JsonObject = {}
    for given, member in value.items():
        name = original.get(given) or str(given)
        wanted = portable.get(name, name) if to_portable else name
        if wanted in result:
            problem = f"{portable[name]} and {quoted(name)} are the same argument; give one of them"
            raise Refusal(problem, "invalid_arguments", True)
        result[wanted] = renamed(member, members.get(name, {}), to_portable=to_portable)
    return result
