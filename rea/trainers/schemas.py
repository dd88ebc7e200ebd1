"""A tool's schema, for trainers that cannot take it as it is."""

from rea.values import exact
from rea.values.exact import JsonObject


def alternatives(schema: JsonObject) -> list[JsonObject]:
    return list(schema.get("anyOf", [schema]))


def description(schema: JsonObject) -> str:
    """Each alternative of a portable schema carries the same one."""
    return str(alternatives(schema)[0].get("description", ""))


def in_words(schema: JsonObject) -> str:
    """All that a schema says, as in `object {title: string, required. Its name. | done: boolean.}.`"""
    return _sentence(schema, "")


def _sentence(schema: JsonObject, need: str) -> str:
    kinds = " or ".join(map(_kind, alternatives(schema)))
    default = f", by default {exact.encode(schema['default']).decode()}" if "default" in schema else ""
    return f"{kinds}{need}{default}. {description(schema)}".strip()


def _kind(schema: JsonObject) -> str:
    if "enum" in schema:
        return f"one of {exact.encode(schema['enum']).decode()}"
    words = [schema["type"]]
    words += [f"({bound} {schema[bound]})" for bound in schema if bound.startswith(("min", "max"))]
    if "items" in schema:
        words.append(f"[{in_words(schema['items']).removesuffix('.')}]")
    if members := schema.get("properties"):
        needs = dict.fromkeys(schema.get("required", ()), ", required")
        said = (f"{name}: {_sentence(member, needs.get(name, ''))}" for name, member in members.items())
        words.append(f"{{{' | '.join(said)}}}")
    return " ".join(words)
