"""What an API description adds to the tools: words, and the checks that no recorded call passed in spite of.

The description does not say how the application words an error, so a call that fails such a check is refused.
"""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from rea.learn.corrections.choices import with_described_choices
from rea.learn.hints.known_routes import outline_of
from rea.learn.hints.openapi.description import Description
from rea.learn.hints.openapi.operations import Operation
from rea.learn.hints.openapi.schemas import Schema
from rea.learn.recordings.timeline import Timeline
from rea.learn.state.stage import State
from rea.learn.writes.rejections.attempts import Attempts, recorded_attempts
from rea.model.model import Model
from rea.model.notes import ToolNotes
from rea.model.plans import ONLY_ELEMENT, WritePlan
from rea.model.rejections import Beyond, Missing, NotAmong, Rejection
from rea.model.tools import Tool
from rea.values import exact, paths
from rea.values.exact import JsonObject


def with_description(model: Model, description: Description, timeline: Timeline, state: State) -> Model:
    api = description.api(event.record.path for event in timeline.events if event.call)
    plans, notes = dict(model.plan), dict(model.notes)
    tools = dict.fromkeys((each.route for each in api.operations.values()), "")
    for tool in (tool for tool in model.tools if tool.record_ordinals):
        called = (api.operation(tool.method, event.record.path) for event in timeline.of_tool[tool.name])
        operations = list(dict.fromkeys(filter(None, called)))
        tools |= {operation.route: tool.name for operation in operations}
        if len(operations) != 1:
            continue
        [operation], members = operations, dict[str, JsonObject]()
        if tool.changes_state and operation.body and tool.name not in model.request_layouts:
            body = _unwrapped(operation.body, plans[tool.name])
            branches = recorded_attempts(model, plans[tool.name], timeline, state)
            main, *creating = (_checked(attempts, body) for attempts in branches)
            plans[tool.name] = replace(main, creating=next(iter(creating), None))
            sent = [attempt.body for branch in branches for attempt in branch.accepted]
            members = {n: got for n, one in body.members.items() if (got := _keywords(n, one, main, sent))}
        notes[tool.name] = ToolNotes(
            operation.summary, arguments=dict(_arguments(tool, operation)), members=members
        )
    warnings = (*model.warnings, *description.warnings)
    return replace(model, writes=tuple(plans.values()), notes=notes, operations=tools, warnings=warnings)


def _unwrapped(body: Schema, plan: WritePlan) -> Schema:
    return body.element if plan.wrapper == ONLY_ELEMENT else body.members.get(plan.wrapper, body)


def _checked(attempts: Attempts, body: Schema) -> WritePlan:
    plan = attempts.plan
    if plan.reason:
        return plan
    rejections = []
    for name, member in attempts.plan.members.items():
        if name in body.required and attempts.allow([Missing(name)]):
            plan = replace(plan, members=plan.members | {name: replace(member, required=True)})
        for condition in filter(
            lambda each: attempts.allow([each]), _conditions(name, body.members.get(name))
        ):
            because = f"the API's description does not allow it when {condition.in_words()}"
            rejections.append(Rejection((condition,), name, assumed="the description", because=because))
            if isinstance(condition, NotAmong):
                plan = with_described_choices(plan, name, body.members[name].choices, attempts)
    return replace(plan, rejections=(*plan.rejections, *rejections))


def _conditions(name: str, schema: Schema | None) -> Iterator[NotAmong | Beyond]:
    if schema is None:
        return
    if choices := schema.choices or schema.element.choices:
        yield NotAmong(name, tuple(map(exact.spell, choices)))
    for bound in schema.bounds():
        yield Beyond(name, bound.side, bound.limit, bound.is_exclusive, bound.by_length)


def _keywords(name: str, schema: Schema, plan: WritePlan, sent: Sequence[JsonObject]) -> JsonObject:
    """What the tool's own schema says of a member, besides what was learned."""
    if name not in plan.members:
        return {}
    found, said = JsonObject(), [schema.description]
    # Clients hold calls to an `enum` as it is written: `"5"` lets no 5 pass, and `"open"` no null.
    fits = all(any(exact.same(b[name], each) for each in schema.choices) for b in sent if name in b)
    for condition in _conditions(name, schema):
        if not any(each.when == (condition,) for each in plan.rejections):
            continue
        if isinstance(condition, NotAmong):
            if plan.members[name].choices:
                continue
            if schema.choices and fits:
                found["enum"] = schema.choices
            else:
                said.append(f"It takes {', '.join(condition.values)}.")
        elif condition.by_length or condition.inclusive:
            said.append(f"It is refused if {condition.in_words()}.")
        else:
            found["maximum" if condition.side == "above" else "minimum"] = condition.limit
    return found | {"description": " ".join(filter(None, said))} if any(said) else found


def _arguments(tool: Tool, operation: Operation) -> Iterator[tuple[str, JsonObject]]:
    described = dict(operation.query)
    if len(paths.split(tool.path_template)) == len(outline_of(operation.template)):
        for ours, theirs in zip(
            paths.split(tool.path_template), paths.stems(operation.template), strict=True
        ):
            if (name := paths.parameter(ours)) and theirs[1:-1] in operation.path:
                described[name] = operation.path[theirs[1:-1]]
    return (
        (name, {"description": text}) for name, one in described.items() if (text := one.schema.description)
    )
