"""Tools in the specification's terms, for the core rules and for twins that only replay."""

from rea.engine.wording.arguments import read_at
from rea.engine.wording.names import listed_names
from rea.model.limited_writes import limited_members
from rea.model.model import Model
from rea.model.plans import ONLY_ELEMENT, Member, WritePlan
from rea.model.tools import Tool
from rea.model.views import Address, View
from rea.rules.expression import quoted


def describe(model: Model, tool: Tool, view: View | None, plan: WritePlan | None) -> str:
    if plan:
        return " ".join(_describe_write(model, branch, plan) for branch in plan.branches if not branch.reason)
    if view and view.shape != "recorded":
        return _describe_read(model, view)
    if tool.changes_state:
        return "Replays a recorded answer. It changes nothing: no later read shows its effect."
    return (
        "Replays the recorded answer, which does not follow writes. "
        "Other arguments get the closest recording, with `replay.exact_match` false."
    )


def _describe_read(model: Model, view: View) -> str:
    if view.shape == "document":
        is_written = any(plan.document_tool == view.tool and plan.served for plan in model.writes)
        return "Reads this document from the served state." + ("" if is_written else " No write changes it.")
    if view.shape == "values":
        names = listed_names(view.fields)
        return f"Lists the {names} values of the entities of {view.type} in the served state."
    place = f" at {view.pointer}" if view.pointer else ""
    fields = f"{place}, with the fields: {listed_names(view.fields, 40)}." if view.fields else "."
    if view.shape == "item":
        marks = f" Reading it sets {listed_names(view.read_sets)}." if view.read_sets else ""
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
        sentences.append(f"Required body members{inside}: {listed_names(required) or fallback}.")
        sentences.append(f"Accepted body members: {listed_names(plan.members) or 'none'}.")
    elif plan.effect == "update":
        sentences.append(f"It sets: {listed_names(dict.fromkeys(rule.field for rule in plan.rules))}.")
    if limited := limited_members(plan):
        sentences.append(f"Its effect is known only for the recorded values of: {listed_names(limited)}.")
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


def path_parameter(
    model: Model, tool: Tool, index: int, address: Address | None, examples: list[str]
) -> tuple[str, str]:
    """Its type and what it names. `address` is the tool's own."""
    name = tool.params[index]
    if address and (address.source, address.name) == ("path", name):
        keys = " or ".join([model.type[address.type].id_field, *address.keys])
        is_integer = (
            not address.keys and all(map(str.isdecimal, examples)) and address.type in model.numbered_types
        )
        return "integer" if is_integer else "string", f"The entity's {keys}, not percent-encoded."
    if parent := read_at(model, tool, index):
        return (
            "string",
            f"The {model.type[parent.type].id_field} of an entity of {parent.type}, not percent-encoded.",
        )
    return "string", f"The path's {{{name}}}, not percent-encoded."


def member_text(member: Member) -> str:
    example = f"For example {quoted(member.example, 120)}."
    if member.is_identity:
        return "Must repeat the entity's id."
    if member.refers_to:
        return f"The {member.refers_to[1]} of an entity of {member.refers_to[0]}. {example}"
    return example
