"""A tool's input schema: every argument with its type, a description and recorded examples.

Names are the application's own here. The catalog offers the schema in its portable form.
"""

from collections.abc import Iterable
from itertools import islice

from msgspec.structs import replace

from rea.engine.wording import arguments as wording
from rea.engine.wording import core
from rea.model.model import Model
from rea.model.plans import ONLY_ELEMENT, Member, WritePlan
from rea.model.tools import Tool
from rea.model.views import View
from rea.rules.expression import quoted
from rea.rules.layouts import Layout
from rea.rules.references import Related
from rea.rules.relationships import RELATIONSHIPS
from rea.values import exact, paths
from rea.values.exact import Json, JsonObject


def query_arguments(model: Model, tool: Tool, *, implied: bool = False) -> dict[str, str]:
    """Each query name that the tool offers, or also those that it only takes, by the argument for it."""
    view = model.view.get(tool.name)
    names = [*tool.query_parameter_names, *(view.query.parameters() if view and view.query else ())]
    if implied and view and view.query:
        names += view.query.implied_parameters()
    taken = {*tool.params, "body"}
    return {f"query_{name}" if name in taken else name: name for name in names}


def takes_body(model: Model, tool: Tool) -> bool:
    plan = model.plan.get(tool.name)
    if plan and plan.served:
        return any(branch.body != "none" for branch in plan.branches)
    return tool.method in ("POST", "PUT", "PATCH") or any(
        recording.body is not None for recording in model.recordings.get(tool.name, ())
    )


def input_schema(model: Model, tool: Tool, view: View | None, plan: WritePlan | None) -> JsonObject:
    recordings = sorted(
        model.recordings.get(tool.name, ()), key=lambda r: (r.response.status >= 300, r.after_writes)
    )
    address = view.address if view else plan.address if plan else None
    is_manual = model.has_general_rules and bool(view or plan)
    notes = model.notes_on(tool.name)
    properties: JsonObject = {}
    for index, name in enumerate(tool.params):
        examples = [paths.decode(r.spelled[index]) for r in recordings if r.response.status < 300]
        kind, text = (
            wording.path_parameter(model, tool, index, examples)
            if is_manual
            else core.path_parameter(model, tool, index, address, examples)
        )
        if (
            address
            and (address.source, address.name) == ("path", name)
            and not (plan and plan.effect == "create")
        ):
            ids = (entity.id for entity in model.entities if entity.type == address.type)
            examples = list(islice(ids, 3)) or examples
        described = {} if wording.address_named_by(model, tool, index) else notes.arguments.get(name, {})
        properties[name] = _with_notes(_scalar_schema(kind, text, examples), described)
    required = list(tool.params)
    explained = view.query.parameters() if view and view.query else {}
    for argument, name in query_arguments(model, tool).items():
        examples = [value for r in recordings for sent, value in r.query if sent == name]
        accepted = [v for r in recordings for sent, v in r.query if sent == name and r.response.status < 300]
        kind, text = (
            wording.query_parameter(model, address, view, name, accepted) if is_manual else ("string", "")
        )
        described = notes.arguments.get(name, {})
        text = text or explained.get(name, "" if described else f"The query parameter {quoted(name)}.")
        properties[argument] = _with_notes(_scalar_schema(kind, text, examples), described)
        if (plan and name in plan.required_query) or (
            address and (address.source, address.name) == ("query", name)
        ):
            required.append(argument)
    if plan and takes_body(model, tool):
        properties["body"] = _body_schema(model, plan, model.request_layouts.get(tool.name))
        if tool.name in model.batches and plan.wrapper == ONLY_ELEMENT:
            del properties["body"]["maxItems"]
            properties["body"]["description"] = "An array with an object for each entity."
        if plan.wrapper or properties["body"].get("required") or plan.needs_a_member:
            required.append("body")
    elif not plan and (takes_body(model, tool) or any(r.body is not None for r in recordings)):
        bodies = [r.body for r in recordings if r.body and r.response.status < 300]
        text = view.query.body_help() if view and view.query else ""
        kind = exact.kind_of(bodies[0]) if bodies else "object"
        properties["body"] = {
            "type": kind,
            "description": (text or "The JSON body.") + _examples(bodies, 200),
        }
    schema = {"type": "object", "properties": properties}
    return schema | {"required": required} if required else schema


def _with_notes(schema: JsonObject, notes: JsonObject) -> JsonObject:
    """What the API's description says comes before what was learned."""
    said = (str(each.get("description", "")).strip() for each in (notes, schema))
    return schema | notes | {"description": " ".join(filter(None, said))} if notes else schema


def _scalar_schema(kind: str, text: str, examples: list[str]) -> JsonObject:
    typed = (as_type(kind, example) for example in examples)
    return {
        "type": kind,
        "description": text + _examples(v for v in typed if kind == "string" or type(v) is not str),
    }


def as_type(kind: str, text: str) -> Json:
    """The text of a path or a query as a value of the argument's type, if it spells one."""
    if kind == "boolean":
        return {"true": True, "false": False}.get(text, text)
    return int(text) if kind == "integer" and wording.INTEGER.fullmatch(text) else text


def _body_schema(model: Model, plan: WritePlan, layout: Layout | None) -> JsonObject:
    if plan.body == "value":
        return {"type": "object", "description": "The new value, as a JSON object with any members."}
    served = [branch for branch in plan.branches if branch.reason is None]
    members = {name: member for branch in served for name, member in branch.members.items()}
    named = {
        name: (part.type, part.key)
        for branch in served
        for rule in branch.rules
        if rule.rule in ("reference", "each", "add", "transform") and len(rule.when_sent) == 1
        for name in rule.when_sent
        for part in rule.value.walk()
        if isinstance(part, Related)
    }
    members |= {name: replace(members[name], refers_to=named[name]) for name in named.keys() & members.keys()}
    if plan.address and plan.address.source == "body" and model.has_general_rules:
        naming = plan.type, model.type[plan.type].id_field
        members |= {n: replace(m, refers_to=naming) for n, m in members.items() if n == plan.address.name}
    schema: JsonObject = {
        "type": "object",
        "description": "The request's JSON body. Other members are refused.",
        "properties": {
            name: _with_notes(_member_schema(model, member), model.notes_on(plan.tool).members.get(name, {}))
            for name, member in members.items()
        },
    }
    required = [n for n in members if all(n in b.members and b.members[n].required for b in served)]
    if required:
        schema["required"] = required
    if layout and layout.patch_operations:
        return _patch(schema["properties"], layout)
    if layout and layout.nests:
        schema = _nested(schema, layout)
    if not plan.wrapper:
        return schema
    inner = schema | {"description": "The members to write."}
    if plan.wrapper == ONLY_ELEMENT:
        return _array_of_one(inner)
    inner = _array_of_one(inner) if layout and layout.single else inner
    options = {name: _member_schema(model, option) for name, option in plan.options.items()}
    required = [plan.wrapper, *(name for name, option in plan.options.items() if option.required)]
    return schema | {"properties": {plan.wrapper: inner, **options}, "required": required}


def _array_of_one(item: JsonObject) -> JsonObject:
    return {
        "type": "array",
        "items": item,
        "minItems": 1,
        "maxItems": 1,
        "description": "An array of one object.",
    }


def _nested(schema: JsonObject, layout: Layout) -> JsonObject:
    related = {name: one for name, one in schema["properties"].items() if name in layout.relations}
    own = {name: one for name, one in schema["properties"].items() if name not in related}
    needed = schema.get("required", ())
    properties = layout.nested(own)
    required = layout.nested(dict.fromkeys(RELATIONSHIPS if name in related else name for name in needed))
    if related:
        properties[RELATIONSHIPS] = {
            "type": "object",
            "description": "The entities that it refers to.",
            "properties": {name: _relationship(one, layout.relations[name]) for name, one in related.items()},
            "required": [name for name in needed if name in related],
        }
    for nest in layout.nests.keys() & properties.keys():
        inner = {"description": "Fields of the entity.", "properties": properties[nest]}
        properties[nest] = schema | inner | {"required": list(required.get(nest, ()))}
    return schema | {"properties": properties, "required": list(required)}


def _relationship(member: JsonObject, kind: str) -> JsonObject:
    names = {
        "type": {"type": "string", "enum": [kind], "description": "Its type."},
        "id": {"type": "string", "description": "Its id."},
    }
    data: JsonObject = {
        "type": "object",
        "description": "The entity.",
        "properties": names,
        "required": [*names],
    }
    if "array" in member["type"]:
        data = {"type": "array", "description": "The entities.", "items": data}
    elif "null" in member["type"]:
        data["type"] = ["object", "null"]
    return {
        "type": "object",
        "description": member["description"],
        "properties": {"data": data},
        "required": ["data"],
    }


def _patch(members: JsonObject, layout: Layout) -> JsonObject:
    types = sorted({kind for member in members.values() for kind in member["type"]})
    properties = {
        "op": {"type": "string", "enum": list(layout.patch_operations), "description": "The operation."},
        "path": {"type": "string", "enum": [f"/{name}" for name in members], "description": "The field."},
        "value": {"type": types, "description": "Its new value."},
    }
    step = {"type": "object", "properties": properties, "required": list(properties)}
    return {"type": "array", "items": step, "minItems": 1, "description": "A JSON Patch."}


def _member_schema(model: Model, member: Member) -> JsonObject:
    text = wording.member_text(model, member) if model.has_general_rules else core.member_text(member)
    schema: JsonObject = {"type": [*member.types, *["null"] * member.clears]}
    if member.element_types:
        schema["items"] = {"type": list(member.element_types)}
    if member.choices:
        schema["enum"] = list(member.choices)
    return schema | {"description": text}


def _examples(values: Iterable[Json], limit: int = 80) -> str:
    distinct = list(dict.fromkeys(quoted(value, limit) for value in values))[:3]
    return f" For example {', '.join(distinct)}." if distinct else ""
