"""Where each field's value comes from, as the write plans tell: the call, or the application."""

from collections.abc import Iterator

from rea.model.model import Model
from rea.model.plans import FieldRule, WritePlan
from rea.rules.expression import Expression
from rea.rules.inputs import Own, PathValue, Sent, fields_read
from rea.rules.references import Related
from rea.rules.structures import Each, Elements, Members
from rea.rules.transforms import Increment
from rea.tasks.portable.patterns import overlaps
from rea.values import pointers

WHOLE_BODY = "{}"


def served_plans(model: Model) -> list[WritePlan]:
    branches = (branch for plan in model.writes for branch in plan.branches)
    return [branch for branch in branches if branch.reason is None and branch.effect != "none"]


def stored_rules(plan: WritePlan) -> list[FieldRule]:
    """The rules that set an entity's own fields, and not what one tool shows of it."""
    return [rule for rule in plan.rules if not rule.view]


def inputs_of(plan: WritePlan, field: str, seen: tuple[str, ...] = ()) -> set[str]:
    """The body members that the field follows, directly or through other fields; `{name}` for a parameter."""
    found: set[str] = set()
    for rule in stored_rules(plan):
        if rule.field != field:
            continue
        found.update(rule.when_sent)
        others = set(rule.when_changed)
        for part in _parts(rule):
            if isinstance(part, Sent):
                found.add(pointers.split(part.pointer)[0] if part.pointer else WHOLE_BODY)
            elif isinstance(part, PathValue):
                found.add(f"{{{part.name}}}")
            elif isinstance(part, Own):
                others.update(fields_read(part))
        for other in others - {field, *seen}:
            found |= inputs_of(plan, other, (*seen, field))
    return found


def followers(model: Model, type: str, fields: list[str]) -> list[str]:
    """The other fields that a write works out from the same input, as a slug is from a title."""
    found = []
    for plan in (plan for plan in served_plans(model) if plan.type == type):
        given = {name for field in fields for name in inputs_of(plan, field)}
        for rule in stored_rules(plan):
            if rule.field not in fields and set() < inputs_of(plan, rule.field) <= given:
                found.append(rule.field)
    return list(dict.fromkeys(found))


def _parts(rule: FieldRule) -> Iterator[Expression]:
    yield from rule.value.walk()
    if rule.otherwise:
        yield from rule.otherwise.walk()


def made_up(plan: WritePlan) -> list[str]:
    """Pointers to what the application may make up in this write: clocks, ids, and text built on them."""
    found: list[str] = []
    for rule in stored_rules(plan):
        for expression in filter(None, (rule.value, rule.otherwise)):
            found += list(_made_up_in(expression, pointers.join([rule.field]), found))
    return list(dict.fromkeys(found))


def _made_up_in(expression: Expression, at: str, known: list[str]) -> Iterator[str]:
    if isinstance(expression, Members):
        for name, member in expression.members.items():
            yield from _made_up_in(member, at + pointers.join([name]), known)
    elif isinstance(expression, Each) and isinstance(expression.becomes, Members):
        yield from _made_up_in(expression.becomes, f"{at}/*", known)
    elif isinstance(expression, Elements) and all(isinstance(e, Members) for e in expression.elements):
        for element in expression.elements:
            yield from _made_up_in(element, f"{at}/*", known)
    elif expression.is_generated() or any(
        isinstance(part, Increment) or (isinstance(part, Own) and overlaps(part.pointer, known))
        for part in expression.walk()
    ):
        yield at


def ignored_places(model: Model) -> dict[str, list[str]]:
    """By type or document path, the pointers whose values only ever follow from other changes."""
    ignored = {name: _as_pointers(found.volatile_fields) for name, found in model.type.items()}
    chosen: dict[str, set[str]] = {}
    for plan in served_plans(model):
        documents = [held.path for held in model.documents if held.tool == plan.document_tool]
        for owner in documents if plan.effect == "document" else [plan.type]:
            follow = [*_copied(plan), *(_bookkeeping(plan) if plan.effect != "create" else ())]
            ignored.setdefault(owner, set()).update(plan.pointer + at for at in follow)
            if plan.effect != "create":
                chosen.setdefault(owner, set()).update(plan.pointer + at for at in _chosen(plan))
    for link in model.links:
        ignored[link.target] |= _as_pointers((*(counter.field for counter in link.counters), *link.touches))
        copy = pointers.join([link.field, "*"] if link.many else [link.field])
        ignored[link.holder] |= {copy + pointers.join([name]) for name in link.copied if name != link.member}
    kept = {owner: sorted(found - chosen.get(owner, set())) for owner, found in ignored.items()}
    return {owner: found for owner, found in kept.items() if found}


def _as_pointers(fields: tuple[str, ...]) -> set[str]:
    return {pointers.join([field]) for field in fields}


def _chosen(plan: WritePlan) -> set[str]:
    """The fields that the write is for, which count even where they also change by themselves."""
    made = made_up(plan)
    return {
        at
        for rule in stored_rules(plan)
        if (at := pointers.join([rule.field])) not in made
        or any(isinstance(part, Sent) for part in rule.value.walk())
    }


def _bookkeeping(plan: WritePlan) -> list[str]:
    """What is made up beside a visible effect. Where there is none, as for a password's hash, it counts."""
    made = made_up(plan)
    visible = [rule.field for rule in stored_rules(plan) if pointers.join([rule.field]) not in made]
    shown = {name for field in visible for name in inputs_of(plan, field)}
    sole_traces = [
        pointers.join([r.field]) for r in plan.rules if r.when_sent and shown.isdisjoint(r.when_sent)
    ]
    return [at for at in made if at not in sole_traces] if visible else []


def _copied(plan: WritePlan) -> Iterator[str]:
    """The members of embedded copies, but for the one that says whose copy it is."""
    for rule in stored_rules(plan):
        is_list = any(isinstance(part, Each | Elements) for part in rule.value.walk())
        at = pointers.join([rule.field, "*"] if is_list else [rule.field])
        for part in rule.value.walk():
            if isinstance(part, Related) and part.key in part.members and not _is_nested(rule.value):
                yield from (at + pointers.join([name]) for name in part.members if name != part.key)


def _is_nested(expression: Expression) -> bool:
    return any(isinstance(part, Members) for part in expression.walk())
