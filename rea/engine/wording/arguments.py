"""What each argument names, and its type."""

import re

from rea.model.model import Model
from rea.model.nouns import noun_for
from rea.model.plans import Member
from rea.model.tools import Tool
from rea.model.views import Address, View
from rea.rules.expression import quoted
from rea.rules.queries.plan import QueryPlan
from rea.values import paths
from rea.values.english import in_words, many, one, route_words, with_article

INTEGER = re.compile(r"0|-?[1-9][0-9]{0,14}")


def address_named_by(model: Model, tool: Tool, index: int) -> Address | None:
    """How the entity is named that a path parameter stands for, if the model knows it."""
    own = model.plan.get(tool.name) or model.view.get(tool.name)
    if own and own.address and (own.address.source, own.address.name) == ("path", tool.params[index]):
        return own.address
    listed = (Address(type) for type in model.type if paths.outline(type) == _up_to(tool, index)[:-1])
    return read_at(model, tool, index) or next(listed, None)


def read_at(model: Model, tool: Tool, index: int) -> Address | None:
    """The address of the item read whose path ends at this parameter."""
    items, outline = (view for view in model.views if view.shape == "item"), _up_to(tool, index)
    return next(
        (v.address for v in items if paths.outline(model.tool[v.tool].path_template) == outline), None
    )


def _up_to(tool: Tool, index: int) -> tuple[str, ...]:
    outline = paths.outline(tool.path_template)
    return outline[: [place for place, segment in enumerate(outline) if segment == "{}"][index] + 1]


def noun_named_by(model: Model, tool: Tool, index: int) -> str:
    """Empty where neither a type nor the segment before it says what the parameter names."""
    address = address_named_by(model, tool, index)
    if address and address.source != "element":
        return noun_for(model, address.type)
    before = route_words(paths.join(_up_to(tool, index)[-2:]))
    return one(in_words(before[0])) if before else ""


def path_parameter(model: Model, tool: Tool, index: int, examples: list[str]) -> tuple[str, str]:
    """Its type and what it names."""
    address, noun = address_named_by(model, tool, index), noun_named_by(model, tool, index)
    if address is None:
        return "string", f"Names the {noun or 'item'}, not percent-encoded."
    if not address.keys and all(map(INTEGER.fullmatch, examples)) and address.type in model.numbered_types:
        return "integer", f"{named_entity(model, address)}."
    return "string", f"{named_entity(model, address, noun)}, not percent-encoded."


def named_entity(model: Model, address: Address, noun: str = "") -> str:
    keys = [key for key in (model.type[address.type].id_field, *address.keys) if key.isidentifier()]
    return f"The {' or '.join(keys) or 'name'} of the {noun or noun_for(model, address.type)}"


def query_parameter(
    model: Model, address: Address | None, view: View | None, name: str, examples: list[str]
) -> tuple[str, str]:
    """Its type, and what it names if that is an entity. `examples` were accepted."""
    if address and (address.source, address.name) == ("query", name) and not address.prefix:
        is_integer = not address.keys and address.type in model.numbered_types
        return "integer" if is_integer else "string", f"{named_entity(model, address)}."
    if examples and {*examples} <= {"true", "false"}:
        return "boolean", ""
    takes_a_number = view and view.query and _takes_a_number(view.query, name, examples)
    return "integer" if takes_a_number and all(map(INTEGER.fullmatch, examples)) else "string", ""


def _takes_a_number(query: QueryPlan, name: str, examples: list[str]) -> bool:
    """One number and nothing else: no list of them, no operator, no word such as `all`."""
    if query.paging.roles.get(name) in ("size", "offset", "page", "end"):
        return True
    rule = query.selection.filters.get(name)
    if not (rule and rule.match and examples) or rule.named or rule.match.separator:
        return False
    is_exact = rule.match.operator == "equals" and rule.match.syntax == "plain"
    return is_exact and all(field.kind == "number" for field in rule.match.fields)


def member_text(model: Model, member: Member) -> str:
    example = f"For example {quoted(member.example, 120)}."
    if member.is_identity:
        return "Must repeat the id that the call names."
    if not member.refers_to:
        return example
    noun, key = noun_for(model, member.refers_to[0]), in_words(member.refers_to[1]).replace("ID", "id")
    if "array" in member.types:
        return f"The {many(key)} of {many(noun)}. {example}"
    return f"The {key} of {with_article(noun)}. {example}"
