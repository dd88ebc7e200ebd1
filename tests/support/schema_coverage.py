"""Which structs and members of a model's schema a saved model uses."""


def declared(schema):
    """Each struct's name, and `NAME/MEMBER` for each of its members."""
    structs = {name: struct for name, struct in schema["$defs"].items() if "properties" in struct}
    return {
        *structs,
        *(f"{name}/{member}" for name, struct in structs.items() for member in struct["properties"]),
    }


def used(schema, model):
    """Those of `declared` that the model holds with another value than their default."""

    def walk(part, value, name=""):
        if "$ref" in part:
            name = part["$ref"].rpartition("/")[2]
            yield from walk(schema["$defs"][name], value, name)
        elif "anyOf" in part:
            for option in part["anyOf"]:
                yield from walk(option, value)
        elif type(value) is list and type(part.get("items")) is dict:
            for item in value:
                yield from walk(part["items"], item)
        elif type(value) is dict and type(part.get("additionalProperties")) is dict:
            for item in value.values():
                yield from walk(part["additionalProperties"], item)
        elif type(value) is dict and "properties" in part and _has_tag(name, value):
            yield name
            for key, member in value.items():
                yield from walk(part["properties"][key], member)
                if key == "rea_model" or part["properties"][key].get("default", ...) != member:
                    yield f"{name}/{key}"

    return set(walk(schema, model))


def _has_tag(name, value):
    field, is_tagged, tag = name.partition("=")
    return not is_tagged or "." in tag or value.get(field) == tag
