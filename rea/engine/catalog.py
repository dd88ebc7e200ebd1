"""The tools as an agent discovers them. Recorded values appear only as quoted JSON."""

from collections.abc import Iterable

from rea.engine.answers import ToolSpec
from rea.engine.portable import portable_schema
from rea.engine.schemas import input_schema
from rea.errors import OverLimit
from rea.model.limited_writes import limited_members
from rea.model.model import Model
from rea.model.plans import ONLY_ELEMENT, WritePlan
from rea.model.reasons import ALWAYS_EMPTY
from rea.model.tools import Tool
from rea.model.views import View
from rea.rules.expression import quoted
from rea.values import exact
from rea.values.budget import MIB

MAX_DISCOVERY_BYTES = MIB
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
    elif view and view.reason == ALWAYS_EMPTY:
        text = "Lists nothing, for the entities that were recorded and for new ones. Others are refused."
    else:
        text = _describe_replay(tool, exact_only=from_state and model.has_general_rules)
    annotations = {
        "readOnlyHint": plan is None and not (view and view.read_sets),
        "destructiveHint": plan is not None and plan.effect != "create",
        "idempotentHint": plan is None or tool.method in ("PUT", "DELETE"),
        "openWorldHint": False,
    }
    description = f"{tool.method} {tool.path_template}: {text} {_RESULT}"
    return ToolSpec(
        tool.name, description, portable_schema(input_schema(model, tool, view, plan)), annotations
    )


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
    if limited := limited_members(plan):
        sentences.append(f"Its effect is known only for the recorded values of: {_listed(limited)}.")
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
    if not linked and plan.effect != "document" and all(one.is_own for one in plan.unsettles):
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


def _listed(names: Iterable[str], most: int = 200) -> str:
    found = [name if name.isidentifier() and len(name) < 60 else quoted(name) for name in names]
    return ", ".join(found[:most]) + (f" and {len(found) - most} more" if len(found) > most else "")
