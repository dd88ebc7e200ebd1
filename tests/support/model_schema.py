"""The JSON Schema of a saved model. `python -m tests.support.model_schema` rewrites its snapshot."""

import json
from pathlib import Path

import msgspec

from rea.model.model import MODEL_VERSION, Model
from rea.rules.tables import EXPRESSIONS

SNAPSHOT = Path(__file__).parents[1] / "model" / "model.schema.json"
UPDATE_COMMAND = "python -m tests.support.model_schema"


def schema():
    """A struct is named by its tag, or else by the member that first holds it, and never by its class."""
    (model, *expressions), classes = msgspec.json.schema_components(
        [Model, *EXPRESSIONS], ref_template="{name}", schema_hook=lambda _: {"$ref": "expression"}
    )
    names, definitions = {"expression": "expression"}, {}

    def define(kind, place):
        if kind not in names:
            members = classes[kind]["properties"]
            tags = (
                f"{name}={member['enum'][0]}" for name, member in members.items() if _is_tag(name, member)
            )
            names[kind] = name = next(tags, place)
            assert name not in definitions, f"two structs are saved as {name}"
            definitions[name] = {"type": "object", "additionalProperties": False}
            definitions[name] |= {
                "required": sorted(classes[kind].get("required", ())),
                "properties": {
                    key: renamed(member, key if name == "model" else f"{name}.{key}")
                    for key, member in members.items()
                },
            }
        return f"#/$defs/{names[kind]}"

    def renamed(part, place):
        if isinstance(part, list):
            return [renamed(each, place) for each in part]
        if not isinstance(part, dict):
            return part
        return {
            key: define(value, place) if key == "$ref" else renamed(value, place)
            for key, value in part.items()
            if key != "discriminator"
        }

    root = renamed(model, "model")
    definitions["expression"] = {"anyOf": renamed(expressions, "expression")}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"A model of version {MODEL_VERSION}",
        **root,
        "$defs": definitions,
    }


def _is_tag(name, member):
    return name in ("op", "is") and len(member.get("enum", ())) == 1


def as_text():
    return json.dumps(schema(), indent=1, sort_keys=True) + "\n"


if __name__ == "__main__":
    SNAPSHOT.write_text(as_text(), encoding="utf-8")
