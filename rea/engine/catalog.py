"""The tools as an agent discovers them. Recorded values appear only as quoted JSON."""

from collections.abc import Iterable

from rea.engine.answers import ToolSpec
from rea.engine.arguments import query_arguments, takes_body
from rea.errors import OverLimit
from rea.model.model import Model
from rea.model.plans import ONLY_ELEMENT, Member, WritePlan
from rea.model.tools import Tool
from rea.model.views import View
from rea.rules.expression import quoted
from rea.values import exact, paths
from rea.values.budget import MIB
from rea.values.exact import Json, JsonObject

MAX_DISCOVERY_BYTES = MIB
_SCALAR = ["string", "number", "boolean"]
_RESULT = "The application's reply is in `status` and `body`."


def catalog(model: Model, *, from_state: bool) -> tuple[ToolSpec, ...]:
    specs = []
    for tool in model.tools:
        plan = model.plan.get(tool.name) if from_state else None
        view = model.view.get(tool.name) if from_state else None
        if plan is None or plan.served:
            specs.append(_spec(model, tool, view, plan, from_state))
    if len(exact.encode(specs)) > MAX_DISCOVERY_BYTES:
        raise OverLimit(
            f"the names, descriptions and schemas of these {len(specs)} tools pass the 1 MiB discovery "
            "budget; record fewer routes"
        )
    return tuple(specs)


def _spec(model: Model, tool: Tool, view: View | None, plan: WritePlan | None, from_state: bool) -> ToolSpec:
    if plan:
        text = " ".join(_describe_write(model, branch, plan) for branch in plan.branches if not branch.reason)
    elif view and view.shape != "recorded":
        text = _describe_read(model, view)
    else:
        text = _describe_replay(tool, exact_only=from_state and model.cautious)
    annotations = {
        "readOnlyHint": plan is None and not (view and view.read_sets),
        "destructiveHint": plan is not None and plan.effect != "create",
        "idempotentHint": plan is None or tool.method in ("PUT", "DELETE"),
        "openWorldHint": False,
    }
    description = f"{tool.method} {tool.path_template}: {text} {_RESULT}"
    return ToolSpec(tool.name, description, _schema(model, tool, view, plan), annotations)


def _describe_replay(tool: Tool, *, exact_only: bool) -> str:
    if tool.changes_state:
        return "Replays a recorded answer. It changes nothing: no later read shows its effect."
    others = (
        "Arguments that were not recorded are refused."
        if exact_only
        else "Other arguments get the closest recording, with `replay.exact_match` false."
    )
    return f"Replays the recorded answer, which does not follow writes. {others}"


def _describe_read(model: Model, view: View) -> str:
    if view.shape == "document":
        is_written = any(plan.document_tool == view.tool and plan.served for plan in model.writes)
        return "Reads this document from the served state." + ("" if is_written else " No write changes it.")
    if view.shape == "values":
        return f"Lists the {_listed(view.fields)} values of the entities of {view.type} in the served state."
    place = f" at {view.pointer}" if view.pointer else ""
    fields = f"{place}, with the fields: {_listed(view.fields, 40)}." if view.fields else "."
    if view.shape == "item":
        marks = f" Reading it sets {_listed(view.read_sets)}." if view.read_sets else ""
        return f"Reads one entity of {view.type} from the served state. Returns it{fields}{marks}"
    if view.query:
        returns = f" Returns them{fields}" if view.fields else ""
        return f"Queries the entities of {view.type} in the served state.{returns}"
    if view.membership == "all":
        limit = "With no query it lists every entity; a filter or a page lists its recorded members."
    else:
        limit = "It lists the members that were recorded, so a created entity does not appear."
    return f"Lists entities of {view.type} from the served state. Returns them{fields} {limit}"


def _describe_write(model: Model, plan: WritePlan, whole: WritePlan) -> str:
    does = {
        "create": f"Creates an entity of {plan.type}" + (" if there is none," if plan is not whole else ""),
        "update": f"Updates {_which(plan)} of {plan.type}",
        "delete": f"Deletes {_which(plan)} of {plan.type}",
        "document": f"{'Replaces' if plan.replaces else 'Updates'} the document at this path",
    }[plan.effect]
    sentences = [f"{does} and applies the effect to the served state, so later reads show it."]
    if plan.body == "object":
        required = [name for name, member in plan.members.items() if member.required]
        inside = f" (inside `{plan.wrapper}`)" if plan.wrapper not in ("", ONLY_ELEMENT) else ""
        fallback = "at least one of those accepted" if plan.needs_a_member else "none"
        sentences.append(f"Required body members{inside}: {_listed(required) or fallback}.")
        sentences.append(f"Accepted body members: {_listed(plan.members) or 'none'}.")
    elif plan.effect == "update":
        sentences.append(f"It sets: {_listed(dict.fromkeys(rule.field for rule in plan.rules))}.")
    if plan.tied_to:
        sentences.append(f"It is served only for {quoted(plan.tied_to, 200)}.")
    if plan.reply:
        returns = {
            "entity": "the entity",
            "identity": "its id",
            "empty": "no body",
            "recorded": "a short body",
        }
        sentences.append(f"Answers {plan.reply.response.status} with {returns[plan.reply.kind]}.")
    linked = any(plan.type in (link.holder, link.target) for link in model.links)
    if not linked and plan.effect != "document":
        sentences.append("No other entity changes.")
    return " ".join(sentences)


def _which(plan: WritePlan) -> str:
    if plan.address is None:
        return ""
    return {
        "body": f"the entities named in `{plan.address.name}`",
        "search": f"every entity that {plan.address.name} finds for these arguments,",
        "element": f"every entity that has this value in `{''.join(plan.address.keys)}`,",
    }.get(plan.address.source, "one entity")


def _schema(model: Model, tool: Tool, view: View | None, plan: WritePlan | None) -> JsonObject:
    recordings = sorted(
        model.recordings.get(tool.name, ()), key=lambda r: (r.response.status >= 300, r.after_writes)
    )
    address = view.address if view else plan.address if plan else None
    properties: JsonObject = {}
    for index, name in enumerate(tool.params):
        examples = [paths.decode(r.spelled[index]) for r in recordings if r.response.status < 300]
        text = f"The path's {{{name}}}, not percent-encoded."
        if address and (address.source, address.name) == ("path", name):
            keys = " or ".join([model.type[address.type].id_field, *address.keys])
            text = f"The entity's {keys}, not percent-encoded."
            if not (plan and plan.effect == "create"):
                examples = [entity.id for entity in model.entities if entity.type == address.type][
                    :3
                ] or examples
        properties[name] = {"type": _SCALAR, "description": text + _examples(examples)}
    required = list(tool.params)
    explained = view.query.parameters() if view and view.query else {}
    for argument, name in query_arguments(model, tool).items():
        examples = [value for r in recordings for sent, value in r.query if sent == name]
        text = explained.get(name, f"The query parameter {quoted(name)}.")
        properties[argument] = {"type": _SCALAR, "description": text + _examples(examples)}
        if (plan and name in plan.required_query) or (
            address and (address.source, address.name) == ("query", name)
        ):
            required.append(argument)
    if plan and takes_body(model, tool):
        properties["body"] = _body_schema(plan)
        if plan.wrapper or properties["body"].get("required") or plan.needs_a_member:
            required.append("body")
    elif not plan and (takes_body(model, tool) or any(r.body is not None for r in recordings)):
        bodies = [r.body for r in recordings if r.body and r.response.status < 300]
        text = view.query.body_help() if view and view.query else ""
        properties["body"] = {**_typed(bodies[0] if bodies else {}), "description": text or "The JSON body."}
        properties["body"]["description"] += _examples(bodies, 200)
    schema = {"type": "object", "properties": properties, "additionalProperties": False}
    return schema | {"required": required} if required else schema


def _body_schema(plan: WritePlan) -> JsonObject:
    if plan.body == "value":
        return {**_typed({}), "description": "The new value, as a JSON object with any members."}
    served = [branch for branch in plan.branches if branch.reason is None]
    members = {name: member for branch in served for name, member in branch.members.items()}
    schema: JsonObject = {
        "type": "object",
        "description": "The request's JSON body. Other members are refused.",
        "properties": {name: _member_schema(member) for name, member in members.items()},
        "additionalProperties": False,
    }
    required = [n for n in members if all(n in b.members and b.members[n].required for b in served)]
    if required:
        schema["required"] = required
    if not plan.wrapper:
        return schema
    inner = schema | {"description": "The members to write."}
    if plan.wrapper == ONLY_ELEMENT:
        return {
            "type": "array",
            "items": inner,
            "minItems": 1,
            "maxItems": 1,
            "description": "An array of one object.",
        }
    return schema | {"properties": {plan.wrapper: inner}, "required": [plan.wrapper]}


def _member_schema(member: Member) -> JsonObject:
    text = f"For example {quoted(member.example, 120)}."
    if member.is_identity:
        text = "Must repeat the entity's id."
    elif member.refers_to:
        text = f"The {member.refers_to[1]} of an entity of {member.refers_to[0]}. {text}"
    schema: JsonObject = {"type": member.types[0] if len(member.types) == 1 else list(member.types)}
    if "array" in member.types:
        schema["items"] = {"type": list(member.element_types)} if member.element_types else {}
    if "object" in member.types:
        schema["properties"] = {}
    if member.choices:
        schema["enum"] = list(member.choices)
    return schema | {"description": text}


def _typed(value: Json) -> JsonObject:
    kind = exact.kind_of(value)
    return {"type": kind, **{"object": {"properties": {}}, "array": {"items": {}}}.get(kind, {})}


def _examples(values: Iterable[Json], limit: int = 80) -> str:
    distinct = list(dict.fromkeys(quoted(value, limit) for value in values))[:3]
    return f" For example {', '.join(distinct)}." if distinct else ""


def _listed(names: Iterable[str], most: int = 200) -> str:
    found = [name if name.isidentifier() and len(name) < 60 else quoted(name) for name in names]
    return ", ".join(found[:most]) + (f" and {len(found) - most} more" if len(found) > most else "")
