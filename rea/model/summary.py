"""A model as a person reads it: per resource, what is served, what is withheld, why, and what to do."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from rea.model.limited_writes import is_limited
from rea.model.model import Model
from rea.model.open_questions import OpenQuestion, open_questions
from rea.model.plans import Contradiction, FieldRule, WritePlan
from rea.model.reasons import READ_REASONS, WRITE_REASONS
from rea.model.rejections import Rejection
from rea.model.state import Link
from rea.model.tools import Tool
from rea.model.views import View
from rea.rules.expression import Constant, quoted
from rea.values import paths


class ToolSummary(Struct, frozen=True):
    name: str
    method: str
    path_template: str
    is_write: bool
    kind: str  # a read's shape, or a write's effects
    answered_from: Literal["state", "recording", "withheld"]
    reason: str | None = None
    cause: str = ""
    hint: str = ""  # what to record next
    rules: tuple[str, ...] = ()
    confirmed_by: tuple[int, ...] = ()
    contradiction: Contradiction | None = None
    is_limited: bool = False  # a write that takes only its recorded values
    open_questions: tuple[OpenQuestion, ...] = ()
    operations: tuple[str, ...] = ()  # the GraphQL fields or RPC methods that its route stands for

    @property
    def verdict(self) -> Literal["state", "recording", "served", "limited", "withheld"]:
        if self.is_write and self.answered_from == "state":
            return "limited" if self.is_limited else "served"
        return self.answered_from


class ResourceSummary(Struct, frozen=True):
    name: str  # a type's collection template, or the path of tools that have no type
    id_field: str | None
    entities: int
    tools: tuple[ToolSummary, ...]
    links: tuple[str, ...] = ()


class Summary(Struct, frozen=True):
    origin: str
    rules: str
    entities: int
    documents: int
    reads: int
    reads_from_state: int
    writes: int
    writes_served: int
    writes_limited: int
    resources: tuple[ResourceSummary, ...]
    warnings: tuple[str, ...]


def summarize(model: Model) -> Summary:
    grouped: dict[str, list[ToolSummary]] = {name: [] for name in model.type}
    for tool in model.tools:
        found = (
            _write(tool, model.plan[tool.name]) if tool.changes_state else _read(tool, model.view[tool.name])
        )
        found = replace(
            found,
            open_questions=open_questions(model, tool.name),
            operations=_operations(model, tool),
            path_template=model.spelling.spelled(tool.path_template),
        )
        grouped.setdefault(_resource_of(model, tool), []).append(found)
    resources = tuple(
        ResourceSummary(
            name=name,
            id_field=model.type[name].id_field if name in model.type else None,
            entities=sum(entity.type == name for entity in model.entities),
            tools=tuple(sorted(tools, key=lambda tool: tool.is_write)),
            links=tuple(_link(link) for link in model.links if link.holder == name),
        )
        for name, tools in grouped.items()
    )
    return Summary(
        origin=model.origin,
        rules=model.rules,
        entities=len(model.entities),
        documents=len(model.documents),
        reads=len(model.views),
        reads_from_state=sum(view.shape != "recorded" for view in model.views),
        writes=len(model.writes),
        writes_served=sum(plan.served and not is_limited(plan) for plan in model.writes),
        writes_limited=sum(map(is_limited, model.writes)),
        resources=resources,
        warnings=model.warnings,
    )


def _operations(model: Model, tool: Tool) -> tuple[str, ...]:
    operations = (each for endpoint in model.endpoints for each in endpoint.operations)
    return tuple(
        each.label for each in operations if (each.method, each.path) == (tool.method, tool.path_template)
    )


def _resource_of(model: Model, tool: Tool) -> str:
    if type := (model.plan[tool.name] if tool.changes_state else model.view[tool.name]).type:
        return type
    outline = paths.outline(tool.path_template)
    above = [name for name in model.type if outline[: len(paths.outline(name))] == paths.outline(name)]
    own = (
        paths.parent(tool.path_template)
        if paths.ends_in_parameter(tool.path_template)
        else tool.path_template
    )
    return max(above, key=len, default=paths.join(paths.stems(own)))


def _read(tool: Tool, view: View) -> ToolSummary:
    head = tool.name, tool.method, tool.path_template, False, view.shape
    if view.shape == "recorded":
        return ToolSummary(*head, "recording", view.reason, *READ_REASONS[view.reason or "not-entity"])
    rules = list(view.query.describe()) if view.query else []
    if view.shape == "list" and not view.query:
        rules.append(
            "lists the whole collection" if view.membership == "all" else "lists its recorded members"
        )
    if view.shape == "values":
        rules.append(f"lists the values of {view.fields[0]}")
    if view.any_order:
        rules.append("the application's order is unknown, so the stored order stands in")
    rules += [f"{name}, where it was never seen, is {value.in_words()}" for name, value in view.fills.items()]
    rules += [f"reading sets {name}: {value.in_words()}" for name, value in view.read_sets.items()]
    return ToolSummary(*head, "state", rules=tuple(rules))


def _write(tool: Tool, plan: WritePlan) -> ToolSummary:
    served = [branch for branch in plan.branches if branch.reason is None]
    kind = " or ".join(branch.effect for branch in served or plan.branches)
    head = tool.name, tool.method, tool.path_template, True, kind
    if served:
        rules = [line for branch in served for line in _rules(branch, len(served) > 1)]
        rules += [f"as {b.effect} it is withheld: {b.reason}" for b in plan.branches if b.reason]
        confirmed = sorted({ordinal for branch in served for ordinal in branch.checked_record_ordinals})
        return ToolSummary(
            *head, "state", rules=tuple(rules), confirmed_by=tuple(confirmed), is_limited=is_limited(plan)
        )
    cause, hint = WRITE_REASONS[plan.reason or "unconfirmed"]
    cause += f" ({plan.detail})" if plan.detail else ""
    return ToolSummary(*head, "withheld", plan.reason, cause, hint, contradiction=plan.contradiction)


def _rules(plan: WritePlan, labelled: bool) -> list[str]:
    fixed = [rule for rule in plan.rules if isinstance(rule.value, Constant) and plan.effect == "create"]
    lines = [_rule(rule) for rule in plan.rules if rule not in fixed]
    if fixed:
        lines.append(f"always as recorded: {', '.join(rule.field for rule in fixed)}")
    if plan.insert and plan.effect == "update":
        lines.append("the entity moves to the end of its list")
    elif plan.insert and plan.insert.rule != "last":
        lines.append(f"a new entity is listed {plan.insert.in_words()}")
    lines += _rejections(plan.rejections)
    return [f"{plan.effect}: {line}" for line in lines] if labelled else lines


def _rule(rule: FieldRule) -> str:
    text = f"{rule.field}{f' as {rule.view} shows it' if rule.view else ''}: {rule.value.in_words()}"
    if rule.assumption:
        text += f" (assumed: {rule.assumption})"
    if rule.when_changed:
        text += f", when {' or '.join(rule.when_changed)} changes"
    return text + (f"; otherwise {rule.otherwise.in_words()}" if rule.otherwise else "")


def _rejections(rejections: tuple[Rejection, ...]) -> list[str]:
    """Those that the recording shows, and only the members of the many that are assumed."""
    lines = [rejection.in_words() for rejection in rejections if not rejection.assumed]
    if assumed := dict.fromkeys(rejection.member for rejection in rejections if rejection.assumed):
        lines.append(f"assumed to be checked: {', '.join(assumed)}")
    return lines


def _link(link: Link) -> str:
    parts = [f"{link.field or 'its path'} names {link.target} by {link.key}"]
    parts += [f"{name} repeats its {theirs}" for name, theirs in link.labels.items()]
    if link.copied:
        parts.append(f"{', '.join(link.mirrors) or 'its copy'} follows the original")
    if link.inverse:
        parts.append(f"{link.inverse} lists it in turn")
    for counter in link.counters:
        where = f" where {counter.where[1:]} is {quoted(counter.equals)}" if counter.where else ""
        amount = " times ".join(filter(None, (counter.sums, counter.times)))
        does = f"{'falls by' if counter.subtracts else 'sums'} {amount}" if amount else "counts them"
        parts.append(f"{counter.field} {does}{where}")
    if link.touches:
        parts.append(f"a write sets its {', '.join(link.touches)}")
    if link.cascades:
        parts.append("they are deleted with it")
    elif link.orphans == "deleted":
        parts.append("they are assumed to be deleted with it")
    return "; ".join(parts)
